package dev.midturn.dialect;

import com.google.gson.JsonElement;
import dev.midturn.history.Entry;
import dev.midturn.inbox.EndReason;
import dev.midturn.port.Usage;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import dev.midturn.session.Session;
import dev.midturn.session.ToolRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Translates one session's events into tansr's kernel events, for SSE and for headless runs. Give
 * it every event in the session's order; it remembers the open block and the running tools.
 */
public final class KernelEvents {
  /** Who answers the permission questions of the session. */
  public enum Decider {
    USER,
    MODE,
    POLICY
  }

  /** A kernel event that has no number yet, so that a front can count its own frames in. */
  public static final class Unnumbered {
    private final SessionId sessionId;
    private final @Nullable TurnId turnId;
    private final Instant at;
    private final Kind kind;

    private Unnumbered(SessionId sessionId, @Nullable TurnId turnId, Instant at, Kind kind) {
      this.sessionId = sessionId;
      this.turnId = turnId;
      this.at = at;
      this.kind = kind;
    }

    /** Such as "msg.text.delta". */
    public String type() {
      return kind.getClass().getAnnotation(Tag.class).value();
    }

    /** The event as one flat JSON object, on one line. */
    public String json(long seq) {
      String fields = Json.write(kind);
      String envelope =
          Json.write(new Envelope(sessionId, turnId, seq, at.toEpochMilli(), "v0", kind.source()));
      return fields.substring(0, fields.length() - 1) + "," + envelope.substring(1);
    }
  }

  /** tansr's view of token counts. */
  public record Tokens(long inputTokens, long outputTokens) {
    public static Tokens of(Usage usage) {
      return new Tokens(usage.inputTokens(), usage.outputTokens());
    }
  }

  private record Envelope(
      SessionId sessionId, @Nullable TurnId turnId, long seq, long ts, String v, String source) {}

  @Tagged("type")
  private sealed interface Kind {
    default String source() {
      return "kernel";
    }
  }

  @Tag("session.created")
  private record SessionCreated(String cwd) implements Kind {}

  @Tag("session.ended")
  private record SessionEnded() implements Kind {}

  @Tag("turn.started")
  private record TurnStarted() implements Kind {}

  @Tag("turn.completed")
  private record TurnCompleted(String reason) implements Kind {}

  @Tag("turn.aborted")
  private record TurnAborted(String reason) implements Kind {}

  @Tag("turn.error")
  private record TurnError(String scope, String message, boolean recoverable) implements Kind {}

  @Tag("msg.block.start")
  private record BlockStart(int index, BlockType blockType) implements Kind {}

  @Tag("msg.block.end")
  private record BlockEnd(int index) implements Kind {}

  @Tag("msg.text.delta")
  private record TextDelta(int index, String text) implements Kind {}

  @Tag("msg.thinking.delta")
  private record ThinkingDelta(int index, String text) implements Kind {}

  @Tag("tool.proposed")
  private record Proposed(ToolCallId toolCallId, String name, JsonElement args) implements Kind {}

  @Tag("tool.permission.requested")
  private record Requested(ToolCallId toolCallId, String name) implements Kind {}

  @Tag("tool.permission.decided")
  private record Decided(ToolCallId toolCallId, String decision, Decider decisionSource)
      implements Kind {}

  @Tag("tool.started")
  private record Started(ToolCallId toolCallId) implements Kind {}

  @Tag("tool.completed")
  private record Completed(ToolCallId toolCallId, long durationMs, String content, boolean isError)
      implements Kind {
    @Override
    public String source() {
      return "tool";
    }
  }

  @Tag("tool.failed")
  private record Failed(ToolCallId toolCallId, String message, String errorType) implements Kind {}

  @Tag("cost.usage.updated")
  private record UsageUpdated(String model, Tokens usage) implements Kind {}

  private enum BlockType {
    TEXT,
    THINKING
  }

  private final Session session;
  private final Decider decider;
  private String model;
  private @Nullable BlockType openBlock;

  /** Of the open block or the next one; each response counts from 0. */
  private int index;

  /** Calls run one at a time, so these two are about the latest one. */
  private @Nullable Instant startedAt;

  private boolean decided;

  public KernelEvents(Session session, Decider decider) {
    this.session = session;
    this.decider = decider;
    this.model = session.options().model();
  }

  public Unnumbered sessionCreated() {
    return new Unnumbered(
        session.id(), null, Instant.now(), new SessionCreated(session.workspace().toString()));
  }

  public Unnumbered sessionEnded() {
    return new Unnumbered(session.id(), null, Instant.now(), new SessionEnded());
  }

  /** The kernel events that {@code event} stands for. tansr has none for input or notices. */
  public List<Unnumbered> translate(Event event) {
    List<Unnumbered> translated = new ArrayList<>(2);
    translate(
        event,
        kind -> translated.add(new Unnumbered(session.id(), event.turnId(), event.at(), kind)));
    return translated;
  }

  private void translate(Event event, Consumer<Kind> out) {
    Event.Body body = event.body();
    if (body instanceof Event.TextDelta delta) {
      enter(BlockType.TEXT, out);
      out.accept(new TextDelta(index, delta.text()));
    } else if (body instanceof Event.ThoughtDelta delta) {
      enter(BlockType.THINKING, out);
      out.accept(new ThinkingDelta(index, delta.text()));
    } else if (body instanceof Event.ResponseSaved saved) {
      endResponse(out);
      if (saved.usage() != null) {
        out.accept(new UsageUpdated(model, Tokens.of(saved.usage())));
      }
    } else if (body instanceof Event.ToolProposed proposed) {
      startedAt = null;
      decided = false;
      ToolRow row = proposed.row();
      out.accept(new Proposed(row.id(), row.name(), Json.parse(row.arguments())));
    } else if (body instanceof Event.PermissionAsked asked) {
      out.accept(new Requested(asked.row().id(), asked.row().name()));
    } else if (body instanceof Event.PermissionSettled settled) {
      decided = true;
      out.accept(new Decided(settled.id(), settled.allowed() ? "allow" : "deny", decider));
    } else if (body instanceof Event.ToolStarted started) {
      startedAt = event.at();
      out.accept(new Started(started.row().id()));
    } else if (body instanceof Event.ToolFinished finished) {
      if (finished.status() == Entry.Status.DENIED && !decided) {
        out.accept(new Decided(finished.row().id(), "deny", Decider.POLICY));
      }
      out.accept(ending(finished, event.at()));
    } else if (body instanceof Event.TurnStarted) {
      model = session.options().model();
      out.accept(new TurnStarted());
    } else if (body instanceof Event.TurnEnded ended) {
      endResponse(out);
      endTurn(ended.outcome(), out);
    }
  }

  private void enter(BlockType type, Consumer<Kind> out) {
    if (openBlock != type) {
      endBlock(out);
      openBlock = type;
      out.accept(new BlockStart(index, type));
    }
  }

  private void endBlock(Consumer<Kind> out) {
    if (openBlock != null) {
      out.accept(new BlockEnd(index++));
      openBlock = null;
    }
  }

  private void endResponse(Consumer<Kind> out) {
    endBlock(out);
    index = 0;
  }

  private Kind ending(Event.ToolFinished finished, Instant at) {
    ToolCallId id = finished.row().id();
    long duration = startedAt == null ? 0 : Math.max(0, Duration.between(startedAt, at).toMillis());
    return switch (finished.status()) {
      case SUCCEEDED -> new Completed(id, duration, finished.output(), false);
      case FAILED -> new Completed(id, duration, finished.output(), true);
      case UNKNOWN_TOOL -> new Failed(id, finished.output(), "unknown_tool");
      case INVALID_ARGUMENTS -> new Failed(id, finished.output(), "invalid_args");
      case DENIED, CANCELLED -> new Failed(id, finished.output(), "aborted");
    };
  }

  private static void endTurn(Outcome outcome, Consumer<Kind> out) {
    if (outcome.error() != null) {
      String scope = outcome.reason() == EndReason.INTERNAL_ERROR ? "kernel" : "provider";
      out.accept(new TurnError(scope, outcome.error(), false));
    }
    String reason = TansrInputs.reason(outcome.reason());
    out.accept(reason.equals("completed") ? new TurnCompleted(reason) : new TurnAborted(reason));
  }
}
