package dev.midturn.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.midturn.conformance.support.Wait;
import dev.midturn.it.BlackBox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** A test of the page in the machine's Chromium, against the real agent and a scripted model. */
abstract class InBrowser extends BlackBox {
  static final Path NODE = Path.of(System.getProperty("midturn.node", ""));

  /** Classes run side by side, and Playwright may be used only by the thread that created it. */
  private static final ThreadLocal<Playwright> PLAYWRIGHT = new ThreadLocal<>();

  private static final ThreadLocal<Browser> BROWSER = new ThreadLocal<>();

  enum Screen {
    PHONE(360, 740),
    DESKTOP(1280, 860);

    private final int width;
    private final int height;

    Screen(int width, int height) {
      this.width = width;
      this.height = height;
    }
  }

  /** Uncaught errors, and whatever the content security policy had to refuse. */
  private final List<String> faults = new ArrayList<>();

  @BeforeAll
  static void startChromium() {
    System.setProperty("playwright.nodejs.path", onPath("node").toString());
    PlaywrightAssertions.setDefaultAssertionTimeout((double) Wait.TIMEOUT.toMillis());
    PLAYWRIGHT.set(
        Playwright.create(
            new Playwright.CreateOptions()
                .setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1"))));
    BROWSER.set(
        PLAYWRIGHT
            .get()
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(onPath("chromium"))
                    .setArgs(
                        List.of(
                            "--disable-gpu",
                            "--disable-quic",
                            "--no-first-run",
                            "--disable-background-networking",
                            "--disable-component-update",
                            "--disable-sync",
                            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))));
  }

  @AfterAll
  static void endChromium() {
    PLAYWRIGHT.get().close();
  }

  @AfterEach
  final void closeTabs() {
    BROWSER.get().contexts().forEach(context -> context.close());
    assertThat(faults).isEmpty();
  }

  /** Opens {@code url} in a browser that has never been used. */
  final Tab open(Screen screen, String url) {
    boolean isPhone = screen == Screen.PHONE;
    Page page =
        BROWSER
            .get()
            .newPage(
                new Browser.NewPageOptions()
                    .setViewportSize(screen.width, screen.height)
                    .setIsMobile(isPhone)
                    .setHasTouch(isPhone));
    page.onPageError(faults::add);
    page.onConsoleMessage(
        message -> {
          if (message.text().matches("(?s).*(Content Security Policy|Trusted).*")) {
            faults.add(message.text());
          }
        });
    page.navigate(url);
    return new Tab(page);
  }

  static Path onPath(String program) {
    return Stream.of(System.getenv("PATH").split(":", -1))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(() -> new AssertionError("These tests need " + program + " on the PATH"));
  }
}
