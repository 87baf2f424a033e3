package dev.midturn.server;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import dev.midturn.wire.V1Event;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One turn as protocol 1's numbered events. {@link TurnLogs} guards it. */
final class TurnLog {
  /** What its prompt asked for. A turn that came through another front is structured and whole. */
  record Style(boolean structured, boolean streamed, @Nullable String promptId) {
    static final Style DEFAULT = new Style(true, false, null);
  }

  /** A question under the id that protocol 1 gives it. */
  record Asked(String id, ToolCallId call) {}

  /** Rendered by whoever polls, so that no diff is worked out under the session's lock. */
  private record Item(long size, LongFunction<V1Event> render) {}

  private static final int ITEM_OVERHEAD = 128;
  private static final int ALWAYS_KEPT = 32;

  private final TurnId id;
  private final Style style;
  private final TreeMap<Long, Item> items = new TreeMap<>();
  private long size;
  private boolean complete;
  private @Nullable Asked asked;

  /** Deltas that nobody has polled for yet. They go out as one event, however slow the link. */
  private final StringBuilder unsent = new StringBuilder();

  private @Nullable MessageId unsentOf;
  private boolean unsentIsThought;

  TurnLog(TurnId id, Style style) {
    this.id = id;
    this.style = style;
    add(0, seq -> new V1Event.Status(seq, "Working", id));
  }

  TurnId id() {
    return id;
  }

  Style style() {
    return style;
  }

  long size() {
    return size;
  }

  boolean isComplete() {
    return complete;
  }

  Optional<Asked> asked() {
    return Optional.ofNullable(asked);
  }

  void take(Event.Body body) {
    if (body instanceof Event.TextDelta delta) {
      stream(delta.messageId(), delta.text(), false);
    } else if (body instanceof Event.ThoughtDelta delta) {
      stream(delta.messageId(), delta.text(), true);
    } else if ((body instanceof Event.ResponseSaved && !style.streamed())
        || (body instanceof Event.ToolFinished && !style.structured())
        || (body instanceof Event.UserMessage message && message.inputId() != null)) {
      flush();
      V1Rows.whole(lastSeq() + 1, body)
          .ifPresent(
              row ->
                  add(
                      row.content().length() + requireNonNullElse(row.thinking(), "").length(),
                      seq -> row));
    } else if (body instanceof Event.Notice notice) {
      add(notice.text().length(), seq -> V1Rows.plain(seq, "system", notice.text()));
    } else if (body instanceof Event.PermissionAsked question) {
      String name = id + "_" + ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
      asked = new Asked(name, question.row().id());
      add(0, seq -> V1Rows.question(seq, name, question));
    } else if (body instanceof Event.TurnEnded ended) {
      end(ended.outcome());
    } else if (style.structured()) {
      takeToolEvent(body);
    }
  }

  void end(Outcome outcome) {
    String error = outcome.error();
    if (error != null) {
      add(error.length(), seq -> V1Rows.plain(seq, "error", error));
    } else if (outcome.reason().isCancellation()) {
      add(0, seq -> new V1Event.Status(seq, "Stopped", id));
    }
    add(0, seq -> V1Rows.complete(seq, outcome.reason()));
    complete = true;
  }

  /** The first event after {@code cursor}, to be rendered outside the lock. */
  Optional<Supplier<V1Event>> after(long cursor) {
    if (cursor >= lastSeq()) {
      flush();
    }
    long lastDropped = items.firstKey() - 1;
    if (cursor < lastDropped) {
      return Optional.of(
          () ->
              V1Rows.plain(
                  lastDropped,
                  "system",
                  "Some events of this turn are no longer buffered. The session's transcript is whole."));
    }
    return Optional.ofNullable(items.get(cursor + 1))
        .map(item -> () -> item.render().apply(cursor + 1));
  }

  void shrinkTo(long limit) {
    while (size > limit && items.size() > ALWAYS_KEPT) {
      size -= items.pollFirstEntry().getValue().size();
    }
  }

  private void takeToolEvent(Event.Body body) {
    if (body instanceof Event.ToolProposed proposed) {
      add(0, seq -> V1Rows.tool(seq, "begin", proposed.row(), null));
    } else if (body instanceof Event.ToolStarted started) {
      add(0, seq -> V1Rows.tool(seq, "running", started.row(), null));
    } else if (body instanceof Event.ToolFinished finished) {
      add(
          V1Rows.size(finished.row()) + finished.output().length(),
          seq -> V1Rows.tool(seq, "complete", finished.row(), finished));
    }
  }

  private void stream(MessageId message, String text, boolean thought) {
    if (style.streamed()) {
      if (!message.equals(unsentOf) || thought != unsentIsThought) {
        flush();
      }
      unsentOf = message;
      unsentIsThought = thought;
      unsent.append(text);
    }
  }

  private void flush() {
    if (!unsent.isEmpty()) {
      String text = unsent.toString();
      MessageId message = requireNonNull(unsentOf);
      boolean thought = unsentIsThought;
      unsent.setLength(0);
      add(
          text.length(),
          seq -> V1Rows.assistant(seq, message, thought ? "" : text, thought ? text : ""));
    }
  }

  private void add(long chars, LongFunction<V1Event> render) {
    flush();
    items.put(lastSeq() + 1, new Item(chars + ITEM_OVERHEAD, render));
    size += chars + ITEM_OVERHEAD;
  }

  private long lastSeq() {
    return items.isEmpty() ? 0 : items.lastKey();
  }
}
