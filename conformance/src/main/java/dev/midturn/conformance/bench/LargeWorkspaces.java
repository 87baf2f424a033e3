package dev.midturn.conformance.bench;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;

/** Search beside ripgrep, and checkpoints beside {@code git status}, in generated repositories. */
record LargeWorkspaces(Stage stage, Path lasting, Samples samples) {
  private static final int REPEATS = 3;
  private static final String WORD = "Needle49999";

  /** No literal in it lets a searcher pass over a file. */
  private static final String PATTERN = "^\\w+\\s\\w{11}\\s+$";

  void measure() {
    Path large = repository(50_000);
    AcpClient client = stage.connect(Midturn.acp()).initialize();
    for (int i = 0; i < REPEATS; i++) {
      search(client, large, WORD, Quantity.SEARCH_WORD, Quantity.RIPGREP_WORD);
      search(client, large, PATTERN, Quantity.SEARCH_PATTERN, Quantity.RIPGREP_PATTERN);
    }
    checkpoints(client, repository(5_000), Quantity.CHECKPOINTS_SMALL, Quantity.STATUS_SMALL);
    checkpoints(client, large, Quantity.CHECKPOINTS_LARGE, Quantity.STATUS_LARGE);
    Path huge = new Repositories(stage, lasting).asGitLeavesIt(100_000);
    firstCommands(huge, Duration.ZERO, Quantity.FIRST_COMMAND_AT_ONCE);
    firstCommands(huge, Duration.ofSeconds(2), Quantity.FIRST_COMMAND_LATER);
  }

  /**
   * In a new process that has no snapshot yet, with a model that answers after {@code thinking}.
   */
  private void firstCommands(Path folder, Duration thinking, Quantity first) {
    run(folder, "git", "status");
    samples.add(Quantity.STATUS_HUGE, run(folder, "git", "status"));
    AcpClient client = stage.connect(Midturn.acp("--approve", "all")).initialize();
    Path snapshots =
        Path.of(requireNonNull(stage.environment().get("MIDTURN_HOME")), "data", "snapshots");
    long sizeBefore = Files.exists(snapshots) ? ownBytes(snapshots) : 0;
    AcpSession session = client.newSession("cwd", folder.toString());
    session.prompt("run");
    Exchange step = stage.model().next();
    LockSupport.parkNanos(thinking.toNanos());
    step = timeToStart(step, first);
    var unused = timeToStart(step, Quantity.SECOND_COMMAND);
    Path open = snapshots.resolve("board/open");
    Wait.until("the last scan to end", () -> requireNonNull(open.toFile().list()).length == 0);
    samples.add(Quantity.SNAPSHOT_SIZE, (ownBytes(snapshots) - sizeBefore) / 1e6);
    session.call("session/delete").result();
    samples.add(Quantity.GIT_SIZE, ownBytes(folder.resolve(".git")) / 1e6);
  }

  /** From the end of the response that calls a command until that command has made a file. */
  private Exchange timeToStart(Exchange step, Quantity quantity) {
    Path mark = stage.folder("marks").resolve("m" + System.nanoTime());
    Instant called = Instant.now();
    step.run(": > '" + mark + "'");
    Exchange next = stage.model().next();
    samples.add(
        quantity,
        Duration.between(called, Uncheck.get(() -> Files.getLastModifiedTime(mark)).toInstant()));
    return next;
  }

  /** The blocks of 4 KiB in a folder, without the files that another hard link shares. */
  private static long ownBytes(Path folder) {
    long total = 0;
    for (Path path : Stage.walk(folder)) {
      if (Files.isDirectory(path)
          || Uncheck.get(() -> Files.getAttribute(path, "unix:nlink")).equals(1)) {
        total += (path.toFile().length() + 4095) / 4096 * 4096;
      }
    }
    return total;
  }

  /** In a session that may change nothing, so that no first snapshot runs beside ripgrep. */
  private void search(AcpClient client, Path folder, String pattern, Quantity own, Quantity peer) {
    AcpSession session = client.newSession("cwd", folder.toString());
    session.configure("approval", "none").result();
    session.prompt("search");
    Exchange next =
        timeStep(
            stage.model().next(),
            ToolUse.of("search", "pattern", pattern),
            time -> samples.add(own, time));
    assertThat(next.request().allText()).contains("F49999.java");
    session.call("session/close").result();
    if (Subject.onPath("rg").isPresent()) {
      samples.add(peer, run(folder, "rg", "--line-number", pattern, "."));
    }
  }

  /** A step that writes a file, less the quickest step that does not. */
  private void checkpoints(AcpClient client, Path folder, Quantity own, Quantity peer) {
    AcpSession session = client.newSession("cwd", folder.toString());
    session.prompt("write");
    List<Duration> reads = new ArrayList<>();
    Exchange step = timeStep(stage.model().next(), newFile(), firstSnapshot -> {});
    for (int i = 0; i < REPEATS; i++) {
      step = timeStep(step, ToolUse.of("read_file", "path", "m0/p0/F0.java"), reads::add);
      step =
          timeStep(step, newFile(), time -> samples.add(own, time.minus(Collections.min(reads))));
      samples.add(peer, run(folder, "git", "status"));
    }
    session.call("session/close").result();
  }

  private Exchange timeStep(Exchange step, ToolUse call, Consumer<Duration> time) {
    long ended = System.nanoTime();
    step.call(call);
    Exchange next = stage.model().next();
    time.accept(Duration.ofNanos(next.arrivedNanos() - ended));
    return next;
  }

  private static ToolUse newFile() {
    return ToolUse.of("write_file", "path", "made" + System.nanoTime(), "content", "x");
  }

  private Path repository(int files) {
    return new Repositories(stage, lasting).loose(files);
  }

  @CanIgnoreReturnValue
  private Duration run(Path folder, String... command) {
    return new Repositories(stage, lasting).run(folder, command);
  }
}
