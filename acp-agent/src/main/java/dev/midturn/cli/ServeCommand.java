package dev.midturn.cli;

import dev.midturn.Midturn;
import dev.midturn.config.ConfigException;
import dev.midturn.front.server.Address;
import dev.midturn.front.server.Server;
import dev.midturn.front.server.ServerConfig;
import dev.midturn.front.shared.Token;
import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.front.web.Site;
import dev.midturn.front.web.TrustedOrigins;
import dev.midturn.session.SessionHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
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
  private Path tokenFile = Path.of("");

  @Mixin private final ListenOptions listen = new ListenOptions(Zcoder.DEFAULT_PORT);
  @Mixin private final CommonOptions options = new CommonOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Address address = listen.address();
    TrustedOrigins origins = listen.origins();
    if (!Files.isDirectory(workspace)) {
      throw new ConfigException("--workspace is not a folder: " + workspace);
    }
    Token token;
    try {
      token = Token.readOrCreate(tokenFile);
    } catch (IOException e) {
      throw new ConfigException(e);
    }
    Midturn midturn =
        Serving.keepingSecrets(options, token.scrub(System.getenv()), tokenFile, listen.tlsKey());
    ServerConfig site =
        new ServerConfig(workspace.toRealPath(), address, token, midturn.config().approval());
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
    String target =
        address.host().isAnyLocalAddress() ? url.replaceFirst("//.*:", "//THIS-MACHINE:") : url;
    Stdout.say("Serving %s at %s".formatted(site.workspace(), url));
    Stdout.say(
        "To connect: midturn --connect %s --token-file %s"
            .formatted(
                target.replaceFirst("http", "ws"), ShellWords.quote(tokenFile.toAbsolutePath())));
    // No link is printed here, since a server's output tends to end up in a log.
    Stdout.say("For a link to its page: midturn web pair");
    Thread.currentThread().join(); // Until a signal ends the process.
    return CommandLine.ExitCode.OK;
  }
}
