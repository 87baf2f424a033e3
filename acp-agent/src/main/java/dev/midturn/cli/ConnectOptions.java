package dev.midturn.cli;

import dev.midturn.config.ConfigException;
import dev.midturn.front.remote.RemoteAgent;
import dev.midturn.front.remote.RemoteServer;
import dev.midturn.front.remote.ServerAddress;
import dev.midturn.front.shared.Token;
import dev.midturn.net.Tls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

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

  @Option(
      names = "--zcoder",
      hidden = true,
      description = "With --connect: speak zcoder's protocol even to a midturn server.")
  private boolean zcoder;

  /** The {@code midturn} command that reaches the same agent. */
  String commandLine() {
    return "midturn"
        + (target == null ? "" : " --connect " + ShellWords.quote(target))
        + (tokenFile == null ? "" : " --token-file " + ShellWords.quote(tokenFile.toAbsolutePath()))
        + (caCert == null ? "" : " --ca-cert " + ShellWords.quote(caCert.toAbsolutePath()))
        + (zcoder ? " --zcoder" : "");
  }

  @Nullable String target() {
    return target;
  }

  @Nullable Path tokenFile() {
    return tokenFile;
  }

  /** Also true for the other flags alone: a forgotten --connect must not start a local agent. */
  boolean isGiven() {
    return target != null || tokenFile != null || caCert != null || zcoder;
  }

  /**
   * {@code localOptions} are the others that were given, and that the caller does not obey itself.
   */
  RemoteAgent agent(Set<dev.midturn.config.Option> localOptions) {
    if (target == null || tokenFile == null) {
      throw new ConfigException("A remote agent needs both --connect and --token-file");
    }
    // Ignoring --approve none, say, would leave somebody feeling safer than they are.
    if (!localOptions.isEmpty()) {
      throw new ConfigException(
          localOptions.iterator().next().flag()
              + " is for the server to say; pass it to `midturn serve`, not with --connect");
    }
    try {
      ServerAddress server = ServerAddress.parse(target);
      if (caCert != null && !server.isEncrypted()) {
        throw new ConfigException("--ca-cert needs an https:// or wss:// target");
      }
      RemoteAgent agent =
          new RemoteAgent(
              new RemoteServer(server, Token.read(tokenFile), RemoteServer.DEFAULT_TIMEOUTS),
              caCert == null ? null : Tls.trusting(caCert));
      return zcoder ? agent : agent.overBestProtocol();
    } catch (IllegalArgumentException | IOException e) {
      throw new ConfigException(e);
    }
  }
}
