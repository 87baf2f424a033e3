package dev.midturn.session;

import dev.midturn.history.Entry;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.protocol.id.MessageId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Relays one response as it arrives, and keeps it in case it does not finish (S1). */
final class ResponseStream implements Model.Listener {
  private final EventStream events;
  private final @Nullable MessageId id;
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder thought = new StringBuilder();

  ResponseStream(EventStream events, @Nullable MessageId id) {
    this.events = events;
    this.id = id;
  }

  /** For a request that midturn makes for itself: the user hears only of its retries. */
  static ResponseStream unseen(EventStream events) {
    return new ResponseStream(events, null);
  }

  @Override
  public void text(String delta) {
    if (id != null && !delta.isEmpty()) {
      text.append(delta);
      events.emit(new Event.TextDelta(id, delta));
    }
  }

  @Override
  public void thought(String delta) {
    if (id != null && !delta.isEmpty()) {
      thought.append(delta);
      events.emit(new Event.ThoughtDelta(id, delta));
    }
  }

  @Override
  public void notice(String text) {
    events.notice(text);
  }

  @Override
  public void retrying(String notice) {
    thought.setLength(0);
    events.notice(notice);
  }

  @Override
  public void countdown(long seconds) {
    events.emit(new Event.RetryCountdown(seconds));
  }

  /** Shows the text of a model that did not stream it. */
  void complete(Message.Assistant response) {
    if (text.isEmpty()) {
      text(response.text());
    }
  }

  /** What the user has seen so far, if anything. */
  Optional<Entry> partial() {
    if (text.isEmpty() && thought.isEmpty()) {
      return Optional.empty();
    }
    List<Message.Thought> thoughts =
        thought.isEmpty() ? List.of() : List.of(new Message.Thought(thought.toString(), Map.of()));
    return Optional.of(
        new Entry.Assistant(
            new Message.Assistant(thoughts, text.toString(), List.of()), null, true));
  }
}
