package dev.midturn.cli;

import dev.midturn.config.Option;
import java.util.Map;

/** The entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    Preload.startFor(args);
    // An editor waits for this start, and building picocli's model would take a third of it.
    Map<Option, String> plainAcp = AcpCommand.plainFlags(args);
    System.exit(plainAcp == null ? Commands.execute(args) : AcpCommand.serve(plainAcp));
  }
}
