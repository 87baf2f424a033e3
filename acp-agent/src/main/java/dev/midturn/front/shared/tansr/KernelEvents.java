package dev.midturn.front.shared.tansr;

import dev.midturn.front.shared.DialectVisitor;
import dev.midturn.history.Entry;
import dev.midturn.inbox.EndReason;
import dev.midturn.port.Usage;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import dev.midturn.session.ToolRow;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Translates one session's events into tansr's kernel events, for SSE and for headless runs. Give
 * it every event in order, from the start of a step; it remembers the open block and the running
 * tools.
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
    private final KernelEvent kind;

    private Unnumbered(SessionId sessionId, @Nullable TurnId turnId, Instant at, KernelEvent kind) {
      this.sessionId = sessionId;
      this.turnId = turnId;
      this.at = at;
      this.kind = kind;
    }

    /** Such as "msg.text.delta". */
    public String type() {
      return Json.tagOf(kind.getClass());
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

  private final SessionId session;
  private final Decider decider;
  private String model;
  private KernelEvent.@Nullable BlockType openBlock;

  /** The index of the open block, or of the next one. Each response counts from 0. */
  private int index;

  /** Calls run one at a time, so these two are about the latest one. */
  private @Nullable Instant startedAt;

  private boolean decided;

  /** {@code model} is the one in use until a turn starts. */
  public KernelEvents(SessionId session, String model, Decider decider) {
    this.session = session;
    this.decider = decider;
    this.model = model;
  }

  public String model() {
    return model;
  }

  public Unnumbered sessionCreated(Path workspace, Instant at) {
    return new Unnumbered(session, null, at, new KernelEvent.SessionCreated(workspace.toString()));
  }

  public Unnumbered sessionEnded(Instant at) {
    return new Unnumbered(session, null, at, new KernelEvent.SessionEnded());
  }

  /** The kernel events that {@code event} stands for. */
  public List<Unnumbered> translate(Event event) {
    List<Unnumbered> translated = new ArrayList<>(2);
    event
        .body()
        .accept(
            new Translation(
                event.at(),
                kind -> translated.add(new Unnumbered(session, event.turnId(), event.at(), kind))));
    return translated;
  }

  private void enter(KernelEvent.BlockType type, Consumer<KernelEvent> out) {
    if (openBlock != type) {
      endBlock(out);
      openBlock = type;
      out.accept(new KernelEvent.BlockStart(index, type));
    }
  }

  private void endBlock(Consumer<KernelEvent> out) {
    if (openBlock != null) {
      out.accept(new KernelEvent.BlockEnd(index++));
      openBlock = null;
    }
  }

  private void endResponse(Consumer<KernelEvent> out) {
    endBlock(out);
    index = 0;
  }

  private KernelEvent ending(Event.ToolFinished finished, Instant at) {
    ToolCallId id = finished.row().id();
    long duration = startedAt == null ? 0 : Math.max(0, Duration.between(startedAt, at).toMillis());
    return switch (finished.status()) {
      case SUCCEEDED -> new KernelEvent.Completed(id, duration, finished.output(), false);
      case FAILED -> new KernelEvent.Completed(id, duration, finished.output(), true);
      case UNKNOWN_TOOL -> new KernelEvent.Failed(id, finished.output(), "unknown_tool");
      case INVALID_ARGUMENTS -> new KernelEvent.Failed(id, finished.output(), "invalid_args");
      case DENIED, HELD, CANCELLED -> new KernelEvent.Failed(id, finished.output(), "aborted");
    };
  }

  private static void endTurn(Outcome outcome, Consumer<KernelEvent> out) {
    if (outcome.error() != null) {
      String scope = outcome.reason() == EndReason.INTERNAL_ERROR ? "kernel" : "provider";
      out.accept(new KernelEvent.TurnError(scope, outcome.error(), false));
    }
    String reason = TansrInputs.reason(outcome.reason());
    out.accept(
        reason.equals("completed")
            ? new KernelEvent.TurnCompleted(reason)
            : new KernelEvent.TurnAborted(reason));
  }

  private final class Translation implements DialectVisitor {
    private final Instant at;
    private final Consumer<KernelEvent> out;

    Translation(Instant at, Consumer<KernelEvent> out) {
      this.at = at;
      this.out = out;
    }

    @Override
    public void on(Event.TurnStarted started) {
      model = started.model();
      out.accept(new KernelEvent.TurnStarted());
    }

    @Override
    public void on(Event.TurnEnded ended) {
      endResponse(out);
      endTurn(ended.outcome(), out);
    }

    @Override
    public void on(Event.TextDelta delta) {
      enter(KernelEvent.BlockType.TEXT, out);
      out.accept(new KernelEvent.TextDelta(index, delta.text()));
    }

    @Override
    public void on(Event.ThoughtDelta delta) {
      enter(KernelEvent.BlockType.THINKING, out);
      out.accept(new KernelEvent.ThinkingDelta(index, delta.text()));
    }

    @Override
    public void on(Event.ResponseSaved saved) {
      endResponse(out);
      if (saved.usage() != null) {
        out.accept(new KernelEvent.UsageUpdated(model, Tokens.of(saved.usage())));
      }
    }

    @Override
    public void on(Event.ToolProposed proposed) {
      startedAt = null;
      decided = false;
      ToolRow row = proposed.row();
      out.accept(new KernelEvent.Proposed(row.id(), row.name(), Json.parse(row.arguments())));
    }

    @Override
    public void on(Event.PermissionAsked asked) {
      out.accept(new KernelEvent.Requested(asked.row().id(), asked.row().name()));
    }

    @Override
    public void on(Event.PermissionSettled settled) {
      decided = true;
      out.accept(
          new KernelEvent.Decided(settled.id(), settled.allowed() ? "allow" : "deny", decider));
    }

    @Override
    public void on(Event.ToolStarted started) {
      startedAt = at;
      out.accept(new KernelEvent.Started(started.row().id()));
    }

    @Override
    public void on(Event.ToolFinished finished) {
      if (finished.status() == Entry.Status.DENIED && !decided) {
        out.accept(new KernelEvent.Decided(finished.row().id(), "deny", Decider.POLICY));
      }
      out.accept(ending(finished, at));
    }

    @Override
    public void on(Event.SessionEnded ended) {
      out.accept(new KernelEvent.SessionEnded());
    }

    // tansr has no events for the rest.

    @Override
    public void on(Event.PromptTaken event) {}

    @Override
    public void on(Event.CommandAnswered event) {}

    @Override
    public void on(Event.UserMessage event) {}

    @Override
    public void on(Event.Notice event) {}
  }
}
