package dev.midturn.protocol.client;

import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A message for a running turn, with the id that every retry keeps.
 *
 * @param attachments files and images that follow the text; only {@link Dialect#MIDTURN} carries
 *     them
 * @param route where it was first sent, and so where every retry goes; null until then
 */
public record Steer(
    SessionId sessionId,
    String text,
    List<ContentBlock> attachments,
    MidturnInput.Mode mode,
    InputId id,
    @Nullable Route route) {
  /** A dialect and the turn that was open, as far as the dialect names one. */
  public record Route(Dialect dialect, @Nullable TurnId turnId, @Nullable String historyEpoch) {}

  /** Words for the running task, under a fresh id. */
  public static Steer of(SessionId sessionId, String text) {
    return new Steer(sessionId, text, List.of(), MidturnInput.Mode.STEER, InputId.random(), null);
  }

  /** Words for when the running task has ended, under a fresh id. */
  public static Steer followUp(SessionId sessionId, String text) {
    return new Steer(
        sessionId, text, List.of(), MidturnInput.Mode.FOLLOW_UP, InputId.random(), null);
  }

  /** The same with files and images after its text. */
  public Steer with(List<ContentBlock> attached) {
    return new Steer(sessionId, text, List.copyOf(attached), mode, id, route);
  }

  List<ContentBlock> content() {
    return Stream.concat(ContentBlock.text(text).stream(), attachments.stream()).toList();
  }

  Steer along(Route chosen) {
    return new Steer(sessionId, text, attachments, mode, id, chosen);
  }
}
