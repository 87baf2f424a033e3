package dev.midturn.terminal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.PlanEntry;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.ToolCallId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntSupplier;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** What has been said and done, as rows to print once, and the part that is still changing. */
final class Transcript {
  static final AttributedString PROMPT = Style.USER.of("› ");

  private enum Last {
    USER,
    COMMAND,
    SHORT_CALL,
    OTHER
  }

  private record Message(Style style, @Nullable MessageId id, Prose prose) {}

  private final IntSupplier width;
  private final List<AttributedString> settled = new ArrayList<>();
  private final Map<ToolCallId, Call> calls = new LinkedHashMap<>();
  private @Nullable Message streaming;
  private @Nullable MessageId lastUserMessage;
  private Last last = Last.OTHER;
  private boolean hasMessages;

  Transcript(IntSupplier width) {
    this.width = width;
  }

  /** Ignores updates that are no part of the transcript. */
  void show(SessionUpdate update) {
    if (update instanceof SessionUpdate.AgentChunk chunk) {
      if (chunk.isNotice()) {
        notice(Style.WARNING, text(chunk.content()));
      } else {
        stream(Style.PLAIN, chunk.messageId(), chunk.content());
      }
    } else if (update instanceof SessionUpdate.ThoughtChunk chunk) {
      stream(Style.THOUGHT, chunk.messageId(), chunk.content());
    } else if (update instanceof SessionUpdate.UserChunk chunk) {
      user(text(chunk.content()), chunk.messageId());
    } else if (update instanceof SessionUpdate.ToolCall row) {
      pause();
      calls.put(row.toolCallId(), new Call(row.title(), row.kind()));
      change(
          new SessionUpdate.ToolCallUpdate(
              row.toolCallId(), null, null, row.status(), row.content()));
    } else if (update instanceof SessionUpdate.ToolCallUpdate change) {
      change(change);
    } else if (update instanceof SessionUpdate.Plan plan) {
      add(plan.entries().stream().flatMap(entry -> step(entry).stream()).toList());
    }
  }

  /** The blocks of one message share an {@code id}. */
  void user(String text, @Nullable MessageId id) {
    boolean goesOn = last == Last.USER && id != null && id.equals(lastUserMessage);
    List<AttributedString> rows =
        Rows.wrap(goesOn ? Style.PLAIN.of("  ") : PROMPT, Style.STRONG.of(text), width.getAsInt());
    if (goesOn) {
      settled.addAll(rows);
    } else {
      add(rows);
    }
    lastUserMessage = id;
    hasMessages = true;
    last = text.startsWith("!") ? Last.COMMAND : Last.USER;
  }

  /** Words from midturn, in Markdown. */
  void notice(Style style, String text) {
    pause();
    Prose prose = new Prose(style, settled::add);
    prose.append(text, width.getAsInt());
    prose.pause(width.getAsInt());
    last = Last.OTHER;
  }

  /**
   * Prints whatever of a call a dialog's heading of {@code room} columns cannot show, and returns
   * the heading.
   */
  AttributedString preview(SessionUpdate.ToolCallFields asked, int room) {
    Call call =
        calls
            .computeIfAbsent(
                asked.toolCallId(),
                id -> new Call(requireNonNullElse(asked.title(), "A tool call"), asked.kind()))
            .asked(asked);
    List<AttributedString> rows = call.preview(width.getAsInt(), room);
    if (!rows.isEmpty()) {
      Last before = last;
      add(rows);
      last = before == Last.COMMAND ? before : last;
    }
    return call.heading();
  }

  boolean hasMessages() {
    return hasMessages;
  }

  boolean isOpen(ToolCallId call) {
    return calls.containsKey(call);
  }

  void add(List<AttributedString> block) {
    pause();
    settled.add(AttributedString.EMPTY);
    settled.addAll(block);
    last = Last.OTHER;
  }

  /** Nothing more will come of what is open. */
  void endTurn() {
    pause();
    streaming = null;
    List.copyOf(calls.keySet()).forEach(this::finish);
  }

  /** The rows that are still changing. */
  List<AttributedString> live(String spinner) {
    List<AttributedString> rows =
        new ArrayList<>(
            streaming == null ? List.of() : streaming.prose().unfinished(width.getAsInt()));
    List<AttributedString> running =
        calls.values().stream()
            .flatMap(call -> call.running(spinner, width.getAsInt()).stream())
            .toList();
    if (!running.isEmpty() && last != Last.SHORT_CALL) {
      rows.add(AttributedString.EMPTY);
    }
    rows.addAll(running);
    return rows;
  }

  /** Hands over the rows that have settled since the last time. */
  List<AttributedString> takeSettled() {
    List<AttributedString> taken = List.copyOf(settled);
    settled.clear();
    return taken;
  }

  private void stream(Style style, @Nullable MessageId id, ContentBlock content) {
    if (streaming == null || streaming.style() != style || !Objects.equals(streaming.id(), id)) {
      pause();
      streaming = new Message(style, id, new Prose(style, settled::add));
    }
    streaming.prose().append(text(content), width.getAsInt());
    last = Last.OTHER;
  }

  private void pause() {
    if (streaming != null) {
      streaming.prose().pause(width.getAsInt());
    }
  }

  private void change(SessionUpdate.ToolCallUpdate change) {
    Call call = calls.get(change.toolCallId());
    if (call != null) {
      call.update(change.title(), change.status(), change.content());
      if (call.isFinished()) {
        finish(change.toolCallId());
      }
    }
  }

  private void finish(ToolCallId id) {
    List<AttributedString> rows =
        requireNonNull(calls.remove(id)).finished(last == Last.COMMAND, width.getAsInt());
    if (last == Last.SHORT_CALL) {
      settled.addAll(rows);
    } else {
      add(rows);
    }
    last = rows.size() == 1 ? Last.SHORT_CALL : Last.OTHER;
  }

  private List<AttributedString> step(PlanEntry entry) {
    return switch (entry.status()) {
      case COMPLETED ->
          Rows.wrap(Style.GOOD.of("  [x] "), Style.FAINT.of(entry.content()), width.getAsInt());
      case IN_PROGRESS ->
          Rows.wrap(Style.ACCENT.of("  [>] "), Style.STRONG.of(entry.content()), width.getAsInt());
      case PENDING ->
          Rows.wrap(Style.FAINT.of("  [ ] "), Style.PLAIN.of(entry.content()), width.getAsInt());
    };
  }

  private static String text(ContentBlock block) {
    return ContentBlock.display(List.of(block));
  }
}
