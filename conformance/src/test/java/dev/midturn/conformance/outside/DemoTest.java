package dev.midturn.conformance.outside;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.BlackBox;
import dev.midturn.conformance.harness.Child;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** {@code midturn demo}, as a newcomer runs it. */
class DemoTest extends BlackBox {
  @Test
  void itTellsTheWholeStoryAndLeavesNothingBehind() {
    Child demo = midturn("demo");

    assertThat(demo.awaitEnd()).isZero();
    assertThat(demo.output().toLowerCase(Locale.ROOT))
        .contains("scripted", "steer", "follow-up", "retry")
        .containsSubsequence("kill", "load", "/queue resume");
    assertThat(stage.workspace()).isEmptyDirectory();
    assertThat(stage.home().resolve("data")).doesNotExist();
  }
}
