package dev.midturn.conformance.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The arithmetic between samples and verdicts. */
class TableTest {
  private final Samples midturn = new Samples();
  private final Samples codex = new Samples();
  private final Samples pi = new Samples();
  private final Set<Experiment> acknowledgement = Set.of(Experiment.STEER);

  @BeforeEach
  void sample() {
    for (int i = 100; i > 0; i--) {
      for (Quantity row : Experiment.STEER.rows().toList()) {
        midturn.add(row, i);
        codex.add(row, 80);
        pi.add(row, 50);
      }
    }
  }

  @Test
  void eachPercentileIsHeldAgainstItsPeer() {
    assertThat(
            new Table(Map.of(Subject.MIDTURN, midturn, Subject.CODEX, codex, Subject.PI, pi))
                .render(acknowledgement))
        .contains("p50 | 50 ms | 80 ms | 50 ms | - | - | 0.625 | 0.85 x Codex | met |")
        .contains("p99 | 99 ms | 80 ms | 50 ms | - | - | 1.98 | 1.2 x best peer | missed |");
  }

  @Test
  void aMissingPeerIsNeitherMetNorMissed() {
    assertThat(new Table(Map.of(Subject.MIDTURN, midturn)).render(acknowledgement))
        .contains(
            "p50 | 50 ms | not measured | not measured | - | - | - | 0.85 x Codex | not measured |");
  }

  @Test
  void eachGoalIsARowOfOneExperiment() {
    assertThat(Stream.of(Experiment.values()).flatMap(Experiment::rows))
        .containsExactlyElementsOf(
            Stream.of(Quantity.values()).filter(it -> it.goal != null).toList());
  }
}
