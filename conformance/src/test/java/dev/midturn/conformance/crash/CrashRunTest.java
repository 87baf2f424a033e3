package dev.midturn.conformance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Midturn;
import org.junit.jupiter.api.Test;

/** A short version of {@code midturn-conformance crash}. */
class CrashRunTest {
  @Test
  void killsAtEveryKindOfMomentLoseAndDoubleNothing() {
    Midturn.prepare();

    Tally tally = CrashRun.run(16, 1, unused -> {});

    assertThat(tally.toString()).contains("16 kills", "submit", "consume", "shell", "turn_end");
  }
}
