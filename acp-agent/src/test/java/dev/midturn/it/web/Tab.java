package dev.midturn.it.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.ElementHandle;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.ElementState;
import com.microsoft.playwright.options.ReducedMotion;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.assertj.core.api.Assertions;

/** The page as its user sees it. */
record Tab(Page page) {
  /** Only colours differ in the dark, so only their rule runs a second time. */
  private static final String VIOLATIONS =
      """
      async (isDark) => (await axe.run({ resultTypes: ["violations"], ...(isDark && { runOnly: ["color-contrast"] }) }))
        .violations.flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html} ${node.failureSummary}`))
      """;

  Locator button(String name) {
    return page.getByRole(
        AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  Locator region(String name) {
    return page.getByRole(AriaRole.REGION, new Page.GetByRoleOptions().setName(name));
  }

  Locator transcript() {
    return region("Transcript");
  }

  Locator composer() {
    return page.getByLabel("Message", new Page.GetByLabelOptions().setExact(true));
  }

  void shows(String text) {
    assertThat(page.getByText(text).filter(new Locator.FilterOptions().setVisible(true)).first())
        .isVisible();
  }

  void startSession() {
    List<ElementHandle> ofEarlierSession = composer().elementHandles();
    button("New session").click();
    page.getByRole(AriaRole.DIALOG).getByRole(AriaRole.LISTITEM).first().click();
    ofEarlierSession.forEach(composer -> composer.waitForElementState(ElementState.HIDDEN));
    shows("What shall it work on?");
  }

  void send(String text, String button) {
    composer().fill(text);
    button(button).click();
  }

  /**
   * Checks in light and in dark that axe finds nothing and that nothing is wider than the screen.
   * The property {@code midturn.screenshots} names a folder for pictures of both.
   */
  void audit(String state) {
    if (page.evaluate("() => window.axe?.version") == null) {
      page.evaluate(
          Uncheck.get(
              () -> Files.readString(InBrowser.NODE.resolve("node_modules/axe-core/axe.min.js"))));
    }
    for (ColorScheme scheme : List.of(ColorScheme.DARK, ColorScheme.LIGHT)) {
      page.emulateMedia(
          new Page.EmulateMediaOptions()
              .setColorScheme(scheme)
              .setReducedMotion(ReducedMotion.REDUCE));
      String folder = System.getProperty("midturn.screenshots");
      if (folder != null) {
        String name = "%s-%d-%s.png".formatted(state, page.viewportSize().width, scheme);
        page.screenshot(new Page.ScreenshotOptions().setPath(Path.of(folder, name)));
      }
      Assertions.assertThat((List<?>) page.evaluate(VIOLATIONS, scheme == ColorScheme.DARK))
          .as("%s, %s", state, scheme)
          .isEmpty();
    }
    Assertions.assertThat(
            (List<?>)
                page.evaluate(
                    "() => [...document.querySelectorAll('html, .scroller, .actions')].filter(it => it.scrollWidth > it.clientWidth).map(it => it.className)"))
        .as("what is too wide: %s", state)
        .isEmpty();
  }
}
