package dev.midturn.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.AbortSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(30)
class ProgramsTest {
  private static final Duration LONG = Duration.ofMinutes(5);

  @TempDir Path folder;
  private final AbortSignal abort = new AbortSignal();

  @Test
  void inputThatIsLargerThanAPipeComesBackWithTheStatus() throws IOException {
    String input = "x".repeat(1 << 20);

    Programs.Result result = shell("cat; exit 3", input, input.length(), LONG);

    assertThat(result.output()).isEqualTo(input);
    assertThat(result.status()).isEqualTo(3);
  }

  @Test
  void outputPastTheLimitIsRefused() {
    assertThatThrownBy(() -> shell("yes", "", 100, LONG))
        .isInstanceOf(Programs.TooMuchOutput.class);
  }

  @Test
  void aTimeoutEndsAProgramThatIgnoresTerm() {
    assertThatThrownBy(() -> shell("trap '' TERM; exec sleep 300", "", 100, Duration.ofMillis(200)))
        .isInstanceOf(Programs.TimedOut.class);
  }

  @Test
  void anAbortEndsIt() {
    abort.raise();

    assertThatThrownBy(() -> shell("exec sleep 300", "", 100, LONG))
        .isInstanceOf(AbortSignal.Aborted.class);
  }

  @Test
  void noProgramIsTakenFromAFolderThatTheAgentCanChange() throws IOException {
    Path planted = Files.writeString(folder.resolve("sh"), "#!/bin/sh\necho planted\n");
    assertThat(planted.toFile().setExecutable(true)).isTrue();

    assertThat(shell("sh -c 'echo real'", "", 100, LONG).output()).isEqualTo("real\n");
  }

  private Programs.Result shell(String script, String input, int maxBytes, Duration timeout)
      throws IOException {
    Map<String, String> env = Map.of("PATH", folder + ":" + System.getenv("PATH"));
    return new Programs(folder, env, List.of(folder.toRealPath()))
        .run(List.of("sh", "-c", script), input.getBytes(UTF_8), maxBytes, timeout, abort);
  }
}
