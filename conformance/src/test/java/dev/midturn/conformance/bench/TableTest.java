package dev.midturn.conformance.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The arithmetic between samples and verdicts. */
class TableTest {
  private final Samples midturn = new Samples();
  private final Samples pi = new Samples();
  private final List<Row> acknowledgement =
      Row.ALL.stream().filter(row -> row.quantity() == Quantity.ACKNOWLEDGE).toList();

  @BeforeEach
  void sample() {
    for (int i = 100; i > 0; i--) {
      midturn.add(Quantity.ACKNOWLEDGE, i);
      pi.add(Quantity.ACKNOWLEDGE, 20);
    }
  }

  @Test
  void eachPercentileIsHeldAgainstThePeers() {
    assertThat(new Table(Map.of(Subject.MIDTURN, midturn, Subject.PI, pi)).render(acknowledgement))
        .contains("p50 | 50 ms | 20 ms | - | - | 2.5 | 3 x pi | met |")
        .contains("p99 | 99 ms | 20 ms | - | - | 4.95 | 1 x pi | missed |");
  }

  @Test
  void aMissingPeerIsNeitherMetNorMissed() {
    assertThat(new Table(Map.of(Subject.MIDTURN, midturn)).render(acknowledgement))
        .contains("p50 | 50 ms | not measured | - | - | - | 3 x pi | not measured |");
  }
}
