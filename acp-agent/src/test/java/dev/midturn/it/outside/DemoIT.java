package dev.midturn.it.outside;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.it.BlackBox;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** {@code midturn demo}, as a newcomer runs it. */
class DemoIT extends BlackBox {
  @Test
  void itTellsTheWholeStoryAndLeavesNothingBehind() {
    Child demo = stage.spawn(Midturn.command("demo"));
    for (String part :
        List.of("2. ", "3. ", "Times each input")) { // The whole would outlast one wait.
      demo.out().await("the demo to reach " + part, line -> line.text().startsWith(part));
    }

    assertThat(demo.awaitEnd()).isZero();
    assertThat(demo.output().toLowerCase(Locale.ROOT))
        .contains("scripted", "steer", "follow-up", "retry")
        .containsSubsequence(
            "stop, do not push", "git push midturn-demo: held", "kill", "load", "/queue resume");
    assertThat(stage.workspace()).isEmptyDirectory();
    assertThat(stage.home().resolve("data")).doesNotExist();
  }
}
