package dev.midturn.session.turn;

import dev.midturn.journal.Journal;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Event;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Relays one response to the journal as it arrives. */
public final class ResponseStream implements Model.Listener {
  private final Journal journal;
  private final @Nullable MessageId id;
  private final @Nullable IntFunction<ToolCallId> rowIds;
  private boolean streamed;

  ResponseStream(
      Journal journal, @Nullable MessageId id, @Nullable IntFunction<ToolCallId> rowIds) {
    this.rowIds = rowIds;
    this.journal = journal;
    this.id = id;
  }

  /** For a request that midturn makes for itself: the user hears only of its retries. */
  public static ResponseStream unseen(Journal journal) {
    return new ResponseStream(journal, null, null);
  }

  /** What clients have been shown of a response that did not finish, if anything. */
  static Optional<Message.Assistant> shownSoFar(Journal journal) {
    StringBuilder text = new StringBuilder();
    StringBuilder thought = new StringBuilder();
    for (Event event : journal.snapshot().stepSoFar()) {
      if (event.body() instanceof Event.Delta delta) {
        (delta instanceof Event.TextDelta ? text : thought).append(delta.text());
      }
    }
    if (text.isEmpty() && thought.isEmpty()) {
      return Optional.empty();
    }
    List<Message.Thought> thoughts =
        thought.isEmpty() ? List.of() : List.of(new Message.Thought(thought.toString(), Map.of()));
    return Optional.of(new Message.Assistant(thoughts, text.toString(), List.of()));
  }

  @Override
  public void text(String delta) {
    if (id != null && !delta.isEmpty()) {
      streamed = true;
      journal.append(new Event.TextDelta(id, delta));
    }
  }

  @Override
  public void thought(String delta) {
    if (id != null && !delta.isEmpty()) {
      journal.append(new Event.ThoughtDelta(id, delta));
    }
  }

  @Override
  public void call(Model.CallProgress progress) {
    if (rowIds != null) {
      journal.append(new Event.CallDrafted(rowIds.apply(progress.index()), progress));
    }
  }

  @Override
  public void notice(String text) {
    journal.notice(text);
  }

  @Override
  public void retrying(String notice) {
    journal.voidThoughts();
    journal.notice(notice);
  }

  @Override
  public void countdown(long seconds) {
    journal.append(new Event.RetryCountdown(seconds));
  }

  /** Shows the text of a model that did not stream it. */
  void complete(Message.Assistant response) {
    if (!streamed) {
      text(response.text());
    }
  }
}
