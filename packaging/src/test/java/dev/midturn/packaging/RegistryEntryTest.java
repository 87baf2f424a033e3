package dev.midturn.packaging;

import static com.google.gson.JsonParser.parseString;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RegistryEntryTest {
  @Test
  void itNamesTheArchiveOfThisVersionAndTheLauncherInIt() {
    Release release = new Release("1.2.3", Platform.MACOS_ARM, "https://example.invalid/m");

    assertThat(parseString(Json.of(RegistryEntry.of(release, "c0ffee"))))
        .isEqualTo(
            parseString(
                """
                {"id": "midturn", "name": "midturn", "version": "1.2.3",
                 "description": "A coding agent that takes your input while it works",
                 "repository": "https://example.invalid/m",
                 "license": "MIT", "license_url": "https://example.invalid/m/blob/v1.2.3/LICENSE",
                 "distribution": {"binary": {"darwin-aarch64": {
                   "archive": "https://example.invalid/m/releases/download/v1.2.3/midturn-1.2.3-darwin-aarch64.tar.gz",
                   "sha256": "c0ffee", "cmd": "./midturn/bin/midturn", "args": ["acp"]}}}}
                """));
  }
}
