package dev.midturn.conformance.kit;

import java.time.Duration;
import java.util.Locale;

/**
 * How a scenario went.
 *
 * @param detail why it failed or was not offered
 * @param transcript the frames and model requests of a failure
 */
public record Outcome(
    Scenario scenario, Verdict verdict, String detail, String transcript, Duration took) {
  /** From least to most telling: a rule's verdict is the last that any of its scenarios has. */
  public enum Verdict {
    NOT_OFFERED,
    PASS,
    FAIL;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }
}
