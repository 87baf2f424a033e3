package dev.midturn.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class BrowserProgramTest {
  @ParameterizedTest
  @CsvSource({
    "DISPLAY, :0, true",
    "WAYLAND_DISPLAY, wayland-0, true",
    "DISPLAY, '', false",
    "TERM, xterm, false"
  })
  void theDesktopsBrowserIsStartedOnlyWithADisplay(
      String variable, String value, boolean started, @TempDir Path programs) throws IOException {
    Files.createSymbolicLink(programs.resolve("xdg-open"), Path.of("/bin/echo"));
    Map<String, String> env = Map.of("PATH", programs.toString(), variable, value);

    assertThat(BrowserProgram.open("about:blank", env)).isEqualTo(started);
  }
}
