package dev.midturn.conformance.harness;

import dev.midturn.conformance.support.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.function.Uncheck;

/** A shell command that runs until the scenario lets it end: a slow tool with no sleep to tune. */
public final class Gate {
  /** What the command prints once it is let through. */
  public static final String OUTPUT = "passed";

  private final Path entered;
  private final Path opened;

  Gate(Path folder) {
    entered = folder.resolve("entered");
    opened = folder.resolve("opened");
  }

  /** The command. It also ends when the stage's folders go, so that none is left behind. */
  public String command() {
    return String.format(
        "echo $$ > '%1$s'; while [ -e '%1$s' ] && [ ! -e '%2$s' ]; do sleep 0.02; done; echo pas''sed",
        entered, opened);
  }

  public boolean isEntered() {
    return entered.toFile().length() > 0;
  }

  public void awaitEntered() {
    Wait.until("the command to start", this::isEntered);
  }

  public void open() {
    Uncheck.run(() -> Files.createFile(opened));
  }

  /** Waits until the command's shell has been ended from outside. */
  public void awaitKilled() {
    Wait.until("the command's shell to be killed", () -> !isRunning(pid()));
  }

  /** Whether {@code agent} runs the command itself, and not a server that it talks to. */
  public boolean isRunBy(Child agent) {
    return agent.handle().descendants().anyMatch(process -> pid().equals("" + process.pid()));
  }

  private String pid() {
    return Uncheck.get(() -> Files.readString(entered)).strip();
  }

  /** Asks ps, because {@link ProcessHandle} takes an orphan that nobody has reaped for alive. */
  private static boolean isRunning(String pid) {
    try (Child ps = Child.start(new ProcessBuilder("ps", "-o", "stat=", "-p", pid))) {
      return ps.awaitEnd() == 0 && !ps.output().strip().startsWith("Z");
    }
  }
}
