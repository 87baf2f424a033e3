package dev.midturn.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.checkpoint.archive.Limits;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Checkpoints.Cause;
import dev.midturn.port.Checkpoints.Changes;
import dev.midturn.port.Checkpoints.Recorded;
import dev.midturn.port.Checkpoints.Reversal;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Real checkpoints of a real folder, which shell scripts change. Git is asked about every file. */
abstract class InWorkspace {
  static final SessionId SESSION = new SessionId("1_1");
  static final Limits LIMITS =
      new Limits(1 << 20, 4 << 20, 8 << 20, 0, 0, 2_000, 100, Duration.ofDays(30));

  @TempDir Path folder;
  final AbortSignal abort = new AbortSignal();
  Path workspace;
  Consumer<Path> beforeChange = path -> {};
  Limits limits = LIMITS;
  FileCheckpoints keeper;
  Checkpoints checkpoints;
  Checkpoints.Gaps gaps;
  Recorded lastUndo;

  @BeforeEach
  void openWorkspace() throws IOException {
    folder = folder.toRealPath();
    workspace = Files.createDirectory(folder.resolve("work [1]"));
    restart(Clock.systemUTC());
  }

  /** Forgets all that is in memory, as a kill does. */
  void restart(Clock clock) {
    Map<String, String> env = Map.of("PATH", workspace + ":" + System.getenv("PATH"));
    keeper =
        new FileCheckpoints(
            folder.resolve("data"),
            env,
            limits,
            clock,
            Runnable::run,
            it -> beforeChange.accept(it));
    checkpoints = keeper.open(SESSION, workspace, List.of());
  }

  Recorded begin(Checkpoints of, Cause cause, Path... files) throws Exception {
    String id = UUID.randomUUID().toString();
    gaps = of.begin(id, cause, List.of(files), abort);
    return new Recorded(id);
  }

  /** Runs {@code script} as the agent's command. */
  @CanIgnoreReturnValue
  Recorded agent(String script) throws Exception {
    Recorded recorded = begin(checkpoints, Cause.COMMAND);
    sh(script);
    checkpoints.end();
    return recorded;
  }

  @CanIgnoreReturnValue
  Reversal undo(Changes... changes) throws Exception {
    lastUndo = checkpoints.plan(List.of(changes), false).changes();
    return checkpoints.carryOut(lastUndo);
  }

  /** Every name, mode, link and content in the workspace, outside git's folders. */
  String files() throws Exception {
    return sh(
        "find . -name .git -prune -o -print | sort | while IFS= read -r f; do"
            + " printf '%s %s ' \"$f\" $(ls -ld \"$f\" | cut -c1-10); readlink \"$f\" ||"
            + " if [ -f \"$f\" ]; then cksum < \"$f\"; else echo; fi; done");
  }

  /** Waits until the disk's clock tells what has happened so far from what happens next. */
  static void awaitTick() {
    for (long start = Stat.now() | 1; !Stat.isBefore(start, Stat.now()); ) {
      LockSupport.parkNanos(1_000_000);
    }
  }

  @CanIgnoreReturnValue
  String sh(String script) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-ec", "umask 022; " + script).directory(workspace.toFile());
    builder.environment().put("LC_ALL", "C");
    builder.environment().put("GIT_CONFIG_NOSYSTEM", "1");
    builder.environment().put("HOME", folder.toString());
    Files.writeString(
        folder.resolve(".gitconfig"),
        "[user]\nname = a\nemail = a@example.invalid\n[init]\ndefaultBranch = main\n");
    Process shell = builder.redirectError(folder.resolve("errors").toFile()).start();
    String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).as(() -> script + "\n" + errors()).isZero();
    return output;
  }

  private String errors() {
    return org.assertj.core.util.Files.contentOf(folder.resolve("errors").toFile(), UTF_8);
  }
}
