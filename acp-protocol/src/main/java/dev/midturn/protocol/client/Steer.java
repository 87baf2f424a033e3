package dev.midturn.protocol.client;

import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import org.jspecify.annotations.Nullable;

/**
 * A message for a running turn, with the id that every retry keeps.
 *
 * @param route where it was first sent, and so where every retry goes; null until then
 */
public record Steer(
    SessionId sessionId, String text, MidturnInput.Mode mode, InputId id, @Nullable Route route) {
  /** A dialect and the turn that was open, as far as the dialect names one. */
  public record Route(Dialect dialect, @Nullable TurnId turnId, @Nullable String historyEpoch) {}

  /** Words for the running task, under a fresh id. */
  public static Steer of(SessionId sessionId, String text) {
    return new Steer(sessionId, text, MidturnInput.Mode.STEER, InputId.random(), null);
  }

  /** Words for when the running task has ended, under a fresh id. */
  public static Steer followUp(SessionId sessionId, String text) {
    return new Steer(sessionId, text, MidturnInput.Mode.FOLLOW_UP, InputId.random(), null);
  }

  Steer along(Route chosen) {
    return new Steer(sessionId, text, mode, id, chosen);
  }
}
