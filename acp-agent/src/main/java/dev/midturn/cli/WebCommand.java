package dev.midturn.cli;

import dev.midturn.Midturn;
import dev.midturn.config.ConfigException;
import dev.midturn.front.server.Address;
import dev.midturn.front.server.Server;
import dev.midturn.front.web.Devices;
import dev.midturn.front.web.RunningSites;
import dev.midturn.front.web.Site;
import dev.midturn.front.web.TrustedOrigins;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "web", description = "Serve a page for all your sessions, to a browser or a phone.")
final class WebCommand implements Callable<Integer> {
  /** A browser keeps its token for one port, so the default never changes. */
  private static final int DEFAULT_PORT = 7338;

  @Mixin private final ListenOptions listen = new ListenOptions(DEFAULT_PORT);

  @Option(names = "--no-open", description = "Do not open a browser.")
  private boolean noOpen;

  @Mixin private final CommonOptions options = new CommonOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Address address = listen.address();
    TrustedOrigins origins = listen.origins();
    Pairing pairing = new Pairing();
    if (pairing.sites().list().stream().anyMatch(site -> site.port() == listen.port())) {
      throw new IOException(
          "midturn already serves port %d. Run `midturn web pair` for a link to it, or pass another --port"
              .formatted(listen.port()));
    }
    Midturn midturn = Serving.keepingSecrets(options, System.getenv(), listen.tlsKey());
    Site page =
        new Site(
            pairing.devices(),
            origins,
            Path.of("").toRealPath(),
            true,
            midturn.config().steerTiming(),
            Clock.systemUTC());
    Server server = Server.startForPage(midturn.open(), address, page);
    Serving.closeAtExit(server);

    RunningSites.Entry site =
        pairing.sites().add(listen.pageUrl(server.port()), server.port(), null);
    System.out.println("Serving all your sessions at " + listen.localUrl(server.port()));
    pairing.printLink(site);
    if (!noOpen) {
      pairing.openBrowser(site);
    }
    Thread.currentThread().join(); // Until a signal ends the process.
    return ExitCode.OK;
  }

  @Command(
      name = "pair",
      mixinStandardHelpOptions = true,
      description = "Print a link and a QR code that pair one more browser.")
  void pair(
      @Option(
              names = "--port",
              paramLabel = "N",
              description = "Which server, if several are running.")
          @Nullable Integer port)
      throws IOException {
    Pairing pairing = new Pairing();
    List<RunningSites.Entry> sites =
        pairing.sites().list().stream()
            .filter(site -> port == null || site.port() == port)
            .toList();
    if (sites.isEmpty()) {
      String where = port == null ? "" : " on port " + port;
      throw new IOException(
          "No page is being served" + where + ". Start `midturn web` or `midturn serve`");
    } else if (sites.size() > 1) {
      sites.forEach(
          site -> Stderr.tell("Port " + site.port() + " serves " + folders(site.workspace())));
      throw new ConfigException("Choose one with --port");
    }
    pairing.printLink(sites.get(0));
  }

  @Command(
      name = "devices",
      mixinStandardHelpOptions = true,
      description = "List the paired browsers, or revoke one.")
  void devices(
      @Option(
              names = "--revoke",
              paramLabel = "ID",
              description = "Sign this device out at once; `all` for every one.")
          @Nullable String revoke)
      throws IOException {
    Devices devices = new Pairing().devices();
    boolean all = revoke == null || revoke.equals("all");
    List<Devices.Device> chosen =
        devices.list().stream().filter(it -> all || it.id().equals(revoke)).toList();
    if (chosen.isEmpty() && !all) {
      throw new IOException(
          "No device has the id " + revoke + ". `midturn web devices` lists them");
    } else if (chosen.isEmpty()) {
      Stdout.say("No device is paired");
    }
    for (Devices.Device device : chosen) {
      if (revoke != null) {
        devices.revoke(device);
      }
      Stdout.say((revoke == null ? "" : "Revoked ") + describe(device));
    }
  }

  private static String describe(Devices.Device device) {
    return "%s  %s  paired %tF %<tR  %s"
        .formatted(
            device.id(),
            device.name().replaceAll("\\s", " "),
            device.pairedAtMillis(),
            folders(device.workspace()));
  }

  private static String folders(@Nullable String workspace) {
    return Objects.requireNonNullElse(workspace, "all folders");
  }
}
