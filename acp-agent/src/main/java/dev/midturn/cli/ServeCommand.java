package dev.midturn.cli;

import static java.util.Objects.requireNonNull;

import dev.midturn.Midturn;
import dev.midturn.front.server.Address;
import dev.midturn.front.server.Server;
import dev.midturn.front.server.ServerConfig;
import dev.midturn.front.shared.Token;
import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.front.web.Site;
import dev.midturn.front.web.TrustedOrigins;
import dev.midturn.port.Printable;
import dev.midturn.session.SessionHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Serve a workspace to remote editors and scripts.")
final class ServeCommand implements Callable<Integer> {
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

  @Mixin private final ListenOptions listen = new ListenOptions(Zcoder.DEFAULT_PORT);
  @Mixin private final CommonOptions options = new CommonOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    ServerConfig site;
    Midturn midturn;
    TrustedOrigins origins;
    try {
      Address address = listen.address();
      origins = listen.origins();
      Path root = root();
      Token token = Token.readOrCreate(requireNonNull(tokenFile));

      midturn =
          Serving.keepingSecrets(options, token.scrub(System.getenv()), tokenFile, listen.tlsKey());
      site =
          new ServerConfig(
              root,
              address.host(),
              address.port(),
              address.tls(),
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
    Pairing pairing = new Pairing();
    Site page =
        new Site(
            pairing.devices(),
            origins,
            site.workspace(),
            false,
            midturn.config().steerTiming(),
            sessions.clock());
    Server server = Server.start(sessions, site, page);
    Serving.closeAtExit(server);
    var unused =
        pairing.sites().add(listen.pageUrl(server.port()), server.port(), page.workspace());
    String url = listen.localUrl(server.port());
    System.out.println(
        "Serving %s at %s".formatted(Printable.of(site.workspace().toString()), url));
    String target =
        site.host().isAnyLocalAddress() ? url.replaceFirst("//.*:", "//THIS-MACHINE:") : url;
    System.out.println(
        Printable.of(
            "To connect: midturn --connect %s --token-file %s"
                .formatted(
                    target.replaceFirst("http", "ws"),
                    ShellWords.quote(requireNonNull(tokenFile).toAbsolutePath()))));
    // No link is printed here, since a server's output tends to end up in a log.
    System.out.println("For a link to its page: midturn web pair");
    Thread.currentThread().join(); // Until a signal ends the process.
    return CommandLine.ExitCode.OK;
  }

  private Path root() throws IOException {
    if (!Files.isDirectory(workspace)) {
      throw new IOException("--workspace is not a folder: " + workspace);
    }
    return workspace.toRealPath();
  }
}
