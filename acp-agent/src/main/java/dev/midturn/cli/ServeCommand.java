package dev.midturn.cli;

import static java.util.Objects.requireNonNull;

import dev.midturn.Midturn;
import dev.midturn.front.server.Server;
import dev.midturn.front.server.ServerConfig;
import dev.midturn.front.shared.Token;
import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.net.Tls;
import dev.midturn.port.Printable;
import dev.midturn.session.SessionHost;
import dev.midturn.tool.Toolboxes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Serve a workspace to remote editors and scripts.")
final class ServeCommand implements Callable<Integer> {
  /** A service manager may give two seconds, as an editor does (S8). */
  private static final Duration EXIT_TIMEOUT = Duration.ofMillis(1_500);

  @Option(
      names = "--workspace",
      paramLabel = "DIR",
      description = "The folder that all sessions work in. Default: this one.")
  private Path workspace = Path.of(".");

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      required = true,
      description = "Holds the token that clients must send. Created if missing.")
  private @Nullable Path tokenFile;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The address to listen on. Default: 127.0.0.1.")
  private String host = "127.0.0.1";

  @Option(names = "--port", paramLabel = "N", description = "Default: 7337. With 0, any free port.")
  private int port = Zcoder.DEFAULT_PORT;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "The server's certificate chain, as PEM.")
  private @Nullable Path tlsCert;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "The certificate's private key, as PEM.")
  private @Nullable Path tlsKey;

  @Option(names = "--allow-plaintext", description = "Listen beyond loopback without TLS.")
  private boolean allowPlaintext;

  @Mixin private final CommonOptions options = new CommonOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    ServerConfig site;
    Midturn midturn;
    try {
      InetAddress address = address();
      SSLContext tls = tls(address);
      Path root = root();
      Token token = Token.readOrCreate(requireNonNull(tokenFile));

      midturn = keepingSecrets(token);
      site =
          new ServerConfig(
              root,
              address,
              port,
              tls,
              token,
              midturn.config().approval(),
              ServerConfig.PERMISSION_TIMEOUT,
              ServerConfig.IDLE_LIMIT,
              Midturn.version());
    } catch (IOException e) {
      return Stderr.fail(String.valueOf(e.getMessage()), CommandLine.ExitCode.USAGE);
    }
    SessionHost sessions = midturn.open();
    sessions.requireModel();
    Server server = Server.start(sessions, site);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () ->
                    CompletableFuture.runAsync(server::close)
                        .completeOnTimeout(null, EXIT_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                        .join()));
    String shownHost = host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
    System.out.println(
        "Serving %s at %s://%s:%d"
            .formatted(
                Printable.of(site.workspace().toString()),
                site.tls() == null ? "http" : "https",
                shownHost,
                server.port()));
    System.out.println(
        Printable.of(
            "To connect: midturn --connect %s://%s:%d --token-file %s"
                .formatted(
                    site.tls() == null ? "ws" : "wss",
                    site.host().isAnyLocalAddress() ? "THIS-MACHINE" : shownHost,
                    server.port(),
                    ShellWords.quote(requireNonNull(tokenFile).toAbsolutePath()))));
    Thread.currentThread().join(); // Until a signal ends the process.
    return CommandLine.ExitCode.OK;
  }

  /** Reading needs no approval, so the file tools must not reach these even in the workspace. */
  private Midturn keepingSecrets(Token token) {
    Map<String, String> env = token.scrub(System.getenv());
    Midturn configured = Midturn.from(options.flags(), env);
    List<Path> secrets =
        Stream.of(tokenFile, tlsKey).filter(Objects::nonNull).map(Path::toAbsolutePath).toList();
    return configured.withToolboxes(new Toolboxes(configured.settings(), env, secrets));
  }

  private InetAddress address() throws IOException {
    if (port < 0 || port > 65_535) {
      throw new IOException("--port must be from 0 to 65535");
    }
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new IOException("--host must be an address or a name of this machine: " + host, e);
    }
  }

  private @Nullable SSLContext tls(InetAddress address) throws IOException {
    if (tlsCert != null && tlsKey != null) {
      return Tls.serving(tlsCert, tlsKey);
    } else if (tlsCert != null || tlsKey != null) {
      throw new IOException("TLS needs both --tls-cert and --tls-key");
    } else if (!address.isLoopbackAddress() && !allowPlaintext) {
      throw new IOException(
          "On "
              + host
              + " the token and the code would cross the network unencrypted. Pass --tls-cert and --tls-key, or --allow-plaintext on a network that you trust");
    }
    return null;
  }

  private Path root() throws IOException {
    if (!Files.isDirectory(workspace)) {
      throw new IOException("--workspace is not a folder: " + workspace);
    }
    return workspace.toRealPath();
  }
}
