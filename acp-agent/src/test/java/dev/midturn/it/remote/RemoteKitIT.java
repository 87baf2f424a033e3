package dev.midturn.it.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.inbox.Dialect;
import dev.midturn.conformance.kit.Kit;
import dev.midturn.conformance.kit.Outcome;
import dev.midturn.conformance.kit.Report;
import dev.midturn.conformance.kit.Rule;
import dev.midturn.conformance.kit.Scenario;
import dev.midturn.conformance.network.Served;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The kit's scenarios, unchanged, through {@code --connect}. Each starts two processes, so by
 * default only one for each rule runs; {@code -Dmidturn.allScenarios} runs all.
 */
@Execution(ExecutionMode.CONCURRENT)
class RemoteKitIT {
  private static Kit bridge;
  private static Kit relay;

  @BeforeAll
  static void readWhatEachOffers() {
    Midturn.prepare();
    bridge = new Kit(through(""));
    relay = new Kit(through("ws://"));
  }

  private static Launcher through(String scheme) {
    return stage -> Served.connecting(scheme, new Served(stage).port).launch(stage);
  }

  static Stream<Scenario> ofProtocol1() {
    return sample(
        Scenario.all().stream()
            .filter(it -> it.dialect() == null || it.dialect() == Dialect.ZCODER));
  }

  static Stream<Scenario> ofEveryDialect() {
    return sample(Scenario.all().stream());
  }

  private static Stream<Scenario> sample(Stream<Scenario> scenarios) {
    Set<Rule> seen = new HashSet<>();
    return scenarios.filter(
        it -> System.getProperty("midturn.allScenarios") != null || seen.add(it.rule()));
  }

  @Test
  void eachAdvertisesWhatItCanCarry() {
    assertThat(bridge.dialects()).containsExactly(Dialect.ZCODER);
    assertThat(relay.dialects()).containsExactly(Dialect.values());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("ofProtocol1")
  void theBridgePasses(Scenario scenario) {
    assertPasses(bridge.run(scenario));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("ofEveryDialect")
  void theRelayPasses(Scenario scenario) {
    assertPasses(relay.run(scenario));
  }

  private static void assertPasses(Outcome outcome) {
    assertThat(outcome.verdict())
        .withFailMessage(() -> Report.describe(outcome))
        .isEqualTo(Outcome.Verdict.PASS);
  }
}
