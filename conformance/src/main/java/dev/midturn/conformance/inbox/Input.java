package dev.midturn.conformance.inbox;

import dev.midturn.conformance.support.Node;
import java.util.Locale;

/**
 * A submission, kept whole so that it can be retried.
 *
 * @param target the turn, as the dialect names it
 */
public record Input(String id, Mode mode, String text, Node target) {
  /** When the input is to be delivered. */
  public enum Mode {
    STEER,
    FOLLOW_UP;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Input withText(String other) {
    return new Input(id, mode, other, target);
  }

  public Input withMode(Mode other) {
    return new Input(id, other, text, target);
  }

  public Input withTarget(Node other) {
    return new Input(id, mode, text, other);
  }
}
