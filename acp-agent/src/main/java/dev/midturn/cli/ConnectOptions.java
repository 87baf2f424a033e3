package dev.midturn.cli;

import static java.util.Objects.requireNonNull;

import dev.midturn.Midturn;
import dev.midturn.remote.RemoteAgent;
import dev.midturn.remote.ServerAddress;
import dev.midturn.wire.Tls;
import dev.midturn.wire.Token;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A mixin with the flags that put a remote agent behind an ACP endpoint. */
final class ConnectOptions {
  @Option(
      names = "--connect",
      paramLabel = "TARGET",
      description = "Use the server at HOST[:PORT], http(s)://… or ws(s)://…")
  private @Nullable String target;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "With --connect: a copy of the server's token file.")
  private @Nullable Path tokenFile;

  @Option(
      names = "--ca-cert",
      paramLabel = "FILE",
      description = "With --connect: trust the certificates in this PEM file.")
  private @Nullable Path caCert;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  /** Also true for the other flags alone: a forgotten --connect must not start a local agent. */
  boolean isGiven() {
    return target != null || tokenFile != null || caCert != null;
  }

  /**
   * Serves ACP on two streams until the input ends, and returns the exit code. {@code own} are the
   * options that the caller obeys itself.
   */
  int serve(InputStream in, OutputStream out, dev.midturn.config.Option... own) throws IOException {
    RemoteAgent agent;
    try {
      agent = agent(List.of(own));
    } catch (IllegalArgumentException | IOException e) {
      return Commands.fail(String.valueOf(e.getMessage()), CommandLine.ExitCode.USAGE);
    }
    agent.serve(in, out);
    return CommandLine.ExitCode.OK;
  }

  private RemoteAgent agent(List<dev.midturn.config.Option> own) throws IOException {
    if (target == null || tokenFile == null) {
      throw new IllegalArgumentException("A remote agent needs both --connect and --token-file");
    }
    // Ignoring --approve none, say, would leave somebody feeling safer than they are.
    for (dev.midturn.config.Option option : dev.midturn.config.Option.values()) {
      if (!own.contains(option)
          && requireNonNull(command)
              .commandLine()
              .getParseResult()
              .hasMatchedOption(option.flag())) {
        throw new IllegalArgumentException(
            option.flag()
                + " is for the server to say; pass it to `midturn serve`, not with --connect");
      }
    }
    ServerAddress server = ServerAddress.parse(target);
    if (caCert != null && !server.isEncrypted()) {
      throw new IllegalArgumentException("--ca-cert needs an https:// or wss:// target");
    }
    return new RemoteAgent(
        server,
        Token.read(tokenFile),
        caCert == null ? null : Tls.trusting(caCert),
        RemoteAgent.PATIENCE,
        Midturn.version());
  }
}
