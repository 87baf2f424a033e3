package dev.midturn.conformance.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.BlackBox;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways that editors and ACP's registry start midturn. */
class StartTest extends BlackBox {
  @Test
  void aTurnInVersion1LoadsNothingOfVersion2() {
    stage.environment().put("MIDTURN_JAVA_OPTS", "-Xlog:class+load:file=classes.log");
    model.agree();
    session().ask("start");

    assertThat(stage.read("classes.log"))
        .contains("dev.midturn.acp.v1.V1Methods")
        .doesNotContain("dev.midturn.acp.v2.", "dev.midturn.protocol.v2.");
  }

  /**
   * ACP adds a sign-in's arguments to the agent's own, and its registry puts them in their place.
   */
  @ParameterizedTest
  @ValueSource(strings = {"acp --setup", "--setup"})
  void signingInRunsSetup(String arguments) {
    Child setup = stage.spawn(Midturn.command(arguments.split(" ", -1)));

    setup
        .out()
        .await("the first question", line -> line.text().contains("Where does the model run?"));
  }
}
