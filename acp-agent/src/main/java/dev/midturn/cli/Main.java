package dev.midturn.cli;

import dev.midturn.config.Option;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** The entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    Callable<Integer> plain = plain(args);
    System.exit(plain == null ? Commands.execute(args) : Commands.call(plain));
  }

  /**
   * The command of a line that an editor, a key binding or a person types most; null for any other.
   * Picocli would take longer to read such a line than all the rest of the start.
   */
  private static @Nullable Callable<Integer> plain(String[] args) {
    if (args.length == 0) {
      return new TerminalCommand();
    }
    Map<Option, String> flags = AcpCommand.plainFlags(args);
    if (flags != null) {
      return () -> AcpCommand.serve(flags);
    }
    ConnectOptions connect = ConnectOptions.plain(args);
    if (connect != null) {
      return () -> connect.serve(System.in, AcpCommand.claimStdout(), Set.of());
    }
    return SteerCommand.plain(args);
  }
}
