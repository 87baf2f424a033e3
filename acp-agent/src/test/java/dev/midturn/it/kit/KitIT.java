package dev.midturn.it.kit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.kit.Kit;
import dev.midturn.conformance.kit.Outcome;
import dev.midturn.conformance.kit.Report;
import dev.midturn.conformance.kit.Scenario;
import dev.midturn.it.EmbeddedAgent;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** midturn passes every scenario of the kit. For it, "not offered" is a failure. */
@Execution(ExecutionMode.CONCURRENT)
class KitIT {
  private static Kit spawned;
  private static Kit embedded;

  @BeforeAll
  static void readWhatMidturnOffers() {
    Midturn.prepare();
    spawned = new Kit(Midturn.acp());
    embedded = new Kit(EmbeddedAgent.LAUNCHER);
  }

  static Stream<Scenario> scenarios() {
    return Scenario.all().stream();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("scenarios")
  void midturnPasses(Scenario scenario) {
    Outcome outcome = (scenario.needsProcess() ? spawned : embedded).run(scenario);
    assertThat(outcome.verdict())
        .withFailMessage(() -> Report.describe(outcome))
        .isEqualTo(Outcome.Verdict.PASS);
  }
}
