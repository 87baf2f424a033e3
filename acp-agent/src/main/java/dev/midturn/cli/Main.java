package dev.midturn.cli;

import dev.midturn.config.Option;
import java.util.Map;

/** The entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    System.exit(run(args));
  }

  /** An editor or a key binding waits for the plain lines, and picocli would double their time. */
  private static int run(String[] args) throws Exception {
    Map<Option, String> acpFlags = AcpCommand.plainFlags(args);
    if (acpFlags != null) {
      return Commands.call(() -> AcpCommand.serve(acpFlags));
    }
    SteerCommand steer = SteerCommand.plain(args);
    return steer == null ? Commands.execute(args) : Commands.call(steer);
  }
}
