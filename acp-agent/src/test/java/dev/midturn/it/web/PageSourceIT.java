package dev.midturn.it.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Child;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * The checks of the page's JavaScript and CSS. {@code biome check --write} in {@code src} formats
 * them.
 */
@EnabledIfSystemProperty(named = "midturn.node", matches = ".+")
class PageSourceIT {
  @Test
  void itsTypesCheck() {
    assertPasses(InBrowser.NODE, "tsc");
  }

  @Test
  void itIsFormattedAndTheLinterFindsNothing() {
    assertPasses(InBrowser.NODE.resolve("../.."), "biome", "ci", "--error-on-warnings");
  }

  private static void assertPasses(Path folder, String tool, String... arguments) {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, InBrowser.NODE.resolve("node_modules/.bin/" + tool).toString());
    try (Child child =
        Child.start(
            new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true))) {
      assertThat(child.awaitEnd()).as(child::output).isZero();
    }
  }
}
