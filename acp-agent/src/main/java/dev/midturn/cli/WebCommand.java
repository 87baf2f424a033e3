package dev.midturn.cli;

import dev.midturn.Midturn;
import dev.midturn.front.server.Address;
import dev.midturn.front.server.Server;
import dev.midturn.front.web.Devices;
import dev.midturn.front.web.RunningSites;
import dev.midturn.front.web.Site;
import dev.midturn.front.web.TrustedOrigins;
import dev.midturn.port.Printable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "web",
    description = "Serve a page for all your sessions, to a browser or a phone.",
    subcommands = {WebCommand.Pair.class, WebCommand.ListDevices.class})
final class WebCommand implements Callable<Integer> {
  /** A browser keeps its token for one port, so the default never changes. */
  private static final int DEFAULT_PORT = 7338;

  @Mixin private final ListenOptions listen = new ListenOptions(DEFAULT_PORT);

  @Option(names = "--no-open", description = "Do not open a browser.")
  private boolean noOpen;

  @Mixin private final CommonOptions options = new CommonOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Address address;
    TrustedOrigins origins;
    try {
      address = listen.address();
      origins = listen.origins();
    } catch (IOException e) {
      return Stderr.fail(String.valueOf(e.getMessage()), ExitCode.USAGE);
    }
    Pairing pairing = new Pairing();
    if (pairing.sites().list().stream().anyMatch(site -> site.port() == listen.port())) {
      return Stderr.fail(
          "midturn already serves port %d. Run `midturn web pair` for a link to it, or pass another --port"
              .formatted(listen.port()),
          ExitCode.SOFTWARE);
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
    Server server = Server.startForPage(midturn.open(), address, page, Midturn.version());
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

  @Command(name = "pair", description = "Print a link and a QR code that pair one more browser.")
  static final class Pair implements Callable<Integer> {
    @Option(
        names = "--port",
        paramLabel = "N",
        description = "Which server, if several are running.")
    private @Nullable Integer port;

    @Override
    public Integer call() {
      Pairing pairing = new Pairing();
      List<RunningSites.Entry> sites =
          pairing.sites().list().stream()
              .filter(site -> port == null || site.port() == port)
              .toList();
      if (sites.isEmpty()) {
        return Stderr.fail(
            "No page is being served"
                + (port == null ? "" : " on port " + port)
                + ". Start `midturn web` or `midturn serve`",
            ExitCode.SOFTWARE);
      } else if (sites.size() > 1) {
        sites.forEach(
            site -> Stderr.tell("Port " + site.port() + " serves " + folders(site.workspace())));
        return Stderr.fail("Choose one with --port", ExitCode.USAGE);
      }
      pairing.printLink(sites.get(0));
      return ExitCode.OK;
    }
  }

  @Command(name = "devices", description = "List the paired browsers, or revoke one.")
  static final class ListDevices implements Callable<Integer> {
    @Option(
        names = "--revoke",
        paramLabel = "ID",
        description = "Sign this device out at once; `all` for every one.")
    private @Nullable String revoke;

    @Override
    public Integer call() {
      Devices devices = new Pairing().devices();
      List<Devices.Device> chosen =
          devices.list().stream()
              .filter(it -> revoke == null || revoke.equals("all") || revoke.equals(it.id()))
              .toList();
      if (chosen.isEmpty() && revoke != null && !revoke.equals("all")) {
        return Stderr.fail(
            "No device has the id " + revoke + ". `midturn web devices` lists them",
            ExitCode.SOFTWARE);
      } else if (chosen.isEmpty()) {
        System.out.println("No device is paired");
      }
      for (Devices.Device device : chosen) {
        if (revoke != null) {
          devices.revoke(device);
        }
        System.out.println((revoke == null ? "" : "Revoked ") + Printable.of(describe(device)));
      }
      return ExitCode.OK;
    }

    private static String describe(Devices.Device device) {
      return "%s  %s  paired %s  %s"
          .formatted(
              device.id(),
              device.name().replaceAll("\\s", " "),
              DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm")
                  .withZone(ZoneId.systemDefault())
                  .format(Instant.ofEpochMilli(device.pairedAtMillis())),
              folders(device.workspace()));
    }
  }

  private static String folders(@Nullable String workspace) {
    return Objects.requireNonNullElse(workspace, "all folders");
  }
}
