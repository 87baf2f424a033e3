package dev.midturn.cli;

import dev.midturn.config.Home;
import dev.midturn.front.web.Devices;
import dev.midturn.front.web.QrText;
import dev.midturn.front.web.RunningSites;
import dev.midturn.io.OwnerOnly;
import dev.midturn.setup.BrowserProgram;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;

/**
 * Hands out the links that pair a browser. What it stores lies where no tool or command can read.
 */
final class Pairing {
  private final Path folder = Home.of(System.getenv()).dataDir().resolve("web");
  private final Devices devices = new Devices(folder, Clock.systemUTC());
  private final RunningSites sites = new RunningSites(folder);

  Devices devices() {
    return devices;
  }

  RunningSites sites() {
    return sites;
  }

  void printLink(RunningSites.Entry site) {
    String link = newLink(site);
    System.out.printf(
        "This link pairs one browser, within %d minutes:%n%n  %s%n%n%s%n",
        Devices.CODE_LIFETIME.toMinutes(), link, QrText.of(link));
    if (String.valueOf(URI.create(link).getHost())
        .matches("localhost|127\\..*|\\[::1?]|0\\.0\\.0\\.0")) {
      System.out.println(
          "A phone cannot open this address. Start the server with --url and one that it can, such as your tunnel's.");
    }
  }

  /**
   * Opens the page in this machine's browser, paired. The link goes through a private file, because
   * other users can read a command line.
   */
  void openBrowser(RunningSites.Entry site) {
    Path file = folder.resolve("open.html");
    try {
      OwnerOnly.replace(
          file,
          "<!doctype html><title>midturn</title><meta http-equiv=\"refresh\" content=\"0;url=%s\">"
              .formatted(newLink(site)));
      if (!BrowserProgram.open(file.toString(), System.getenv())) {
        Stderr.tell("No browser could be started here; open the link yourself");
      }
    } catch (IOException e) {
      Stderr.tell("Cannot write " + file + "; open the link yourself");
    }
  }

  private String newLink(RunningSites.Entry site) {
    return site.url() + "/#pair=" + devices.newCode(site.workspace());
  }
}
