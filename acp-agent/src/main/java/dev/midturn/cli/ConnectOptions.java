package dev.midturn.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin with the flags that put a remote agent behind an ACP endpoint. */
final class ConnectOptions {
  @Option(names = "--connect", paramLabel = "TARGET", hidden = true)
  private @Nullable String target;

  boolean isGiven() {
    return target != null;
  }

  /** Serves ACP on two streams until the input ends, and returns the exit code. */
  int serve(InputStream in, OutputStream out) throws IOException {
    return Commands.fail("--connect is not built yet", 2);
  }
}
