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
 * A message for the agent, with the id that every retry keeps.
 *
 * @param route where it was first sent, and so where every retry goes; null until then
 */
public record Steer(
    SessionId sessionId,
    List<ContentBlock> content,
    MidturnInput.Mode mode,
    MidturnInput.Timing timing,
    InputId id,
    @Nullable Route route) {
  /** A dialect and the turn that was open, as far as the dialect names one. */
  public record Route(Dialect dialect, @Nullable TurnId turnId, @Nullable String historyEpoch) {}

  public Steer {
    content = List.copyOf(content);
  }

  /** Words for the running task, under a fresh id. */
  public static Steer of(SessionId sessionId, String text) {
    return of(sessionId, ContentBlock.text(text));
  }

  /** Any content for the running task, under a fresh id. */
  public static Steer of(SessionId sessionId, List<ContentBlock> content) {
    return fresh(sessionId, content, MidturnInput.Mode.STEER);
  }

  /** Words for when the running task has ended, under a fresh id. */
  public static Steer followUp(SessionId sessionId, String text) {
    return followUp(sessionId, ContentBlock.text(text));
  }

  /** Any content for when the running task has ended, under a fresh id. */
  public static Steer followUp(SessionId sessionId, List<ContentBlock> content) {
    return fresh(sessionId, content, MidturnInput.Mode.FOLLOW_UP);
  }

  /** The same with files and images after its content. */
  public Steer with(List<ContentBlock> attached) {
    return new Steer(
        sessionId,
        Stream.concat(content.stream(), attached.stream()).toList(),
        mode,
        timing,
        id,
        route);
  }

  /** The same steer, cutting further into the step in progress. Only midturn has timings. */
  public Steer withTiming(MidturnInput.Timing other) {
    return new Steer(sessionId, content, mode, other, id, route);
  }

  /** What was typed: its blocks of text, without the attachments. */
  public String text() {
    return ContentBlock.typed(content);
  }

  Steer along(Route chosen) {
    return new Steer(sessionId, content, mode, timing, id, chosen);
  }

  private static Steer fresh(
      SessionId sessionId, List<ContentBlock> content, MidturnInput.Mode mode) {
    return new Steer(
        sessionId, content, mode, MidturnInput.Timing.AFTER_BATCH, InputId.random(), null);
  }
}
