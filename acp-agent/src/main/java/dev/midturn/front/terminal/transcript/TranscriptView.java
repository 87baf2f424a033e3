package dev.midturn.front.terminal.transcript;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.terminal.markdown.MarkdownStream;
import dev.midturn.front.terminal.overlay.Pager;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.PlanEntry;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.ToolCallId;
import java.net.URLDecoder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** What has been said and done, as rows to print once, and the part that is still changing. */
public final class TranscriptView {
  /** How many finished calls are kept for the pager. */
  private static final int KEPT_CALLS = 100;

  private static final int MAX_USER_ROWS = 20;

  private static final MessageId OWN_MESSAGE = new MessageId("own");

  private enum Last {
    USER,
    COMMAND,
    SHORT_CALL,
    OTHER
  }

  private record Message(Style style, @Nullable MessageId id, MarkdownStream markdown) {}

  private final IntSupplier width;
  private final List<AttributedString> settled = new ArrayList<>();
  private final Map<ToolCallId, ToolCallView> calls = new LinkedHashMap<>();

  /**
   * The calls that go on in the background. They are printed as they start, and again as they end.
   */
  private final Map<ToolCallId, ToolCallView> jobs = new HashMap<>();

  private final Deque<ToolCallView> finished = new ArrayDeque<>();
  private final StringBuilder lastAnswer = new StringBuilder();
  private @Nullable MessageId lastAnswerId;
  private @Nullable Message streaming;
  private @Nullable MessageId lastUserMessage;
  private Last last = Last.OTHER;
  private boolean hasMessages;

  public TranscriptView(IntSupplier width) {
    this.width = width;
  }

  /** Ignores updates that are no part of the transcript. */
  public void show(SessionUpdate update) {
    if (update instanceof SessionUpdate.AgentChunk chunk) {
      if (chunk.isNotice()) {
        markdown(Style.WARNING, text(chunk.content()));
      } else {
        keepAnswer(chunk);
        stream(Style.PLAIN, chunk.messageId(), chunk.content());
      }
    } else if (update instanceof SessionUpdate.ThoughtChunk chunk) {
      stream(Style.THOUGHT, chunk.messageId(), chunk.content());
    } else if (update instanceof SessionUpdate.UserChunk chunk) {
      user(chunk.content(), chunk.messageId());
    } else if (update instanceof SessionUpdate.ToolCall row) {
      pause();
      calls.put(row.toolCallId(), ToolCallView.of(row));
      change(
          new SessionUpdate.ToolCallUpdate(
              row.toolCallId(), null, null, row.status(), row.content()));
    } else if (update instanceof SessionUpdate.ToolCallUpdate change) {
      change(change);
    } else if (update instanceof SessionUpdate.Plan plan) {
      add(plan.entries().stream().flatMap(entry -> step(entry).stream()).toList());
    }
  }

  /** Starts the transcript of another session, under {@code heading}. */
  public void begin(AttributedString heading) {
    endTurn();
    finished.clear();
    lastAnswer.setLength(0);
    jobs.clear();
    hasMessages = false;
    add(Rows.wrap(heading, width.getAsInt()));
  }

  /** A message that this client has sent, and of which it gets no echo. */
  public void user(List<ContentBlock> message) {
    last = Last.OTHER;
    message.forEach(block -> user(block, OWN_MESSAGE));
  }

  /** The blocks of one message share an {@code id}. */
  private void user(ContentBlock block, @Nullable MessageId id) {
    boolean goesOn = last == Last.USER && id != null && id.equals(lastUserMessage);
    List<AttributedString> rows =
        Rows.wrap(
            goesOn ? Rows.spaces(2) : Rows.PROMPT,
            block instanceof ContentBlock.Text words
                ? Style.USER.of(words.text())
                : Style.FAINT.of("+ " + attachment(block)),
            width.getAsInt());
    if (rows.size() > MAX_USER_ROWS) {
      rows = folded(rows);
    }
    if (goesOn) {
      settled.addAll(rows);
    } else {
      add(rows);
    }
    lastUserMessage = id;
    hasMessages = true;
    last = text(block).startsWith("!") ? Last.COMMAND : Last.USER;
  }

  /** The request usually stands before a long paste or after it, so both ends are kept. */
  private static List<AttributedString> folded(List<AttributedString> rows) {
    int kept = MAX_USER_ROWS / 4;
    List<AttributedString> ends = new ArrayList<>(rows.subList(0, kept));
    ends.add(Style.FAINT.of("  … " + Rows.count(rows.size() - 2L * kept, "more line")));
    ends.addAll(Rows.last(rows, kept));
    return ends;
  }

  private static String attachment(ContentBlock block) {
    if (block instanceof ContentBlock.Resource file && file.resource().text() != null) {
      long lines = file.resource().text().lines().count();
      return fileName(file.resource().uri()) + ", " + Rows.count(lines, "line");
    } else if (block instanceof ContentBlock.ResourceLink link) {
      return link.name() + ", path only";
    } else if (block instanceof ContentBlock.Image image) {
      return image.uri() == null ? "an image" : fileName(image.uri());
    }
    return text(block);
  }

  private static String fileName(String uri) {
    String name = uri.substring(uri.lastIndexOf('/') + 1);
    try {
      return URLDecoder.decode(name.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException notEscaped) {
      return name;
    }
  }

  /** Words from the terminal itself, as they stand. */
  public void notice(Style style, String text) {
    add(Rows.wrap(style.of(text), width.getAsInt()));
  }

  private void markdown(Style style, String text) {
    pause();
    MarkdownStream markdown = new MarkdownStream(style, settled::add);
    markdown.append(text);
    markdown.pause(width.getAsInt());
    last = Last.OTHER;
  }

  /** All that the latest tool calls have put out so far, the oldest first. */
  public List<Pager.Page> toolOutputs() {
    return Stream.concat(finished.stream(), calls.values().stream())
        .filter(ToolCallView::hasOutput)
        .map(call -> new Pager.Page(call.heading(), call::whole))
        .toList();
  }

  /**
   * Prints whatever of a call a dialog's heading of {@code room} columns cannot show, and returns
   * the heading.
   */
  public AttributedString preview(SessionUpdate.ToolCallFields asked, int room) {
    ToolCallView call =
        calls
            .computeIfAbsent(
                asked.toolCallId(),
                id ->
                    new ToolCallView(
                        requireNonNullElse(asked.title(), "A tool call"), asked.kind()))
            .asked(asked);
    List<AttributedString> rows = call.preview(width.getAsInt(), room);
    if (!rows.isEmpty()) {
      Last before = last;
      add(rows);
      last = before == Last.COMMAND ? before : last;
    }
    return call.heading();
  }

  /** The model's latest message, as it wrote it. */
  public String lastAnswer() {
    return lastAnswer.toString();
  }

  private void keepAnswer(SessionUpdate.AgentChunk chunk) {
    if (!Objects.equals(chunk.messageId(), lastAnswerId)
        || (lastAnswerId == null && streaming == null)) {
      lastAnswer.setLength(0);
    }
    lastAnswerId = chunk.messageId();
    lastAnswer.append(text(chunk.content()));
  }

  public boolean hasMessages() {
    return hasMessages;
  }

  public int runningJobs() {
    return jobs.size();
  }

  public boolean isOpen(ToolCallId call) {
    return calls.containsKey(call);
  }

  /** Drops a call that only a question has named, since it belongs to another transcript. */
  public void forget(ToolCallId call) {
    calls.remove(call);
  }

  public void add(List<AttributedString> block) {
    pause();
    settled.add(AttributedString.EMPTY);
    settled.addAll(block);
    last = Last.OTHER;
  }

  /** Nothing more will come of what is open. */
  public void endTurn() {
    pause();
    streaming = null;
    List.copyOf(calls.keySet()).forEach(this::finish);
  }

  /** The user leaves a turn that goes on, so its open calls have neither succeeded nor failed. */
  public void leaveTurn() {
    calls.values().forEach(call -> add(call.unfinished("still running", width.getAsInt())));
    calls.clear();
    endTurn();
  }

  /** The rows that are still changing. */
  public List<AttributedString> live(String spinner) {
    List<AttributedString> rows =
        new ArrayList<>(
            streaming == null ? List.of() : streaming.markdown().unfinished(width.getAsInt()));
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
  public List<AttributedString> takeSettled() {
    List<AttributedString> taken = List.copyOf(settled);
    settled.clear();
    return taken;
  }

  private void stream(Style style, @Nullable MessageId id, ContentBlock content) {
    if (streaming == null || streaming.style() != style || !Objects.equals(streaming.id(), id)) {
      pause();
      streaming = new Message(style, id, new MarkdownStream(style, settled::add));
    }
    streaming.markdown().append(text(content));
    last = Last.OTHER;
  }

  private void pause() {
    if (streaming != null) {
      streaming.markdown().pause(width.getAsInt());
    }
  }

  private void change(SessionUpdate.ToolCallUpdate change) {
    ToolCallId id = change.toolCallId();
    ToolCallView call = calls.getOrDefault(id, jobs.get(id));
    if (call == null) {
      return;
    }
    call.update(change);
    Integer job = change.state().job();
    if (call.isFinished()) {
      jobs.remove(id);
      calls.put(id, call);
      finish(id);
    } else if (job != null && calls.remove(id) != null) {
      jobs.put(id, call);
      add(call.unfinished("goes on as job " + job, width.getAsInt()));
    }
  }

  private void finish(ToolCallId id) {
    ToolCallView call = requireNonNull(calls.remove(id));
    finished.add(call);
    if (finished.size() > KEPT_CALLS) {
      finished.remove();
    }
    List<AttributedString> rows = call.finished(last == Last.COMMAND, width.getAsInt());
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
