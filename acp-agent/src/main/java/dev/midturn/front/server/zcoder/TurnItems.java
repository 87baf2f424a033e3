package dev.midturn.front.server.zcoder;

import dev.midturn.front.shared.DialectVisitor;
import dev.midturn.front.shared.zcoder.ZcoderEvent;
import dev.midturn.inbox.EndReason;
import dev.midturn.session.Event;
import dev.midturn.session.ToolRow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The events of protocol 1 that one event of the journal stands for. Each is a function of its
 * number, and is rendered only if it is asked for, because a diff takes time.
 */
final class TurnItems implements DialectVisitor {
  private final Event event;
  private final boolean structured;
  private final boolean streamed;
  private final List<LongFunction<ZcoderEvent>> items = new ArrayList<>(2);

  private TurnItems(Event event, boolean structured, boolean streamed) {
    this.event = event;
    this.structured = structured;
    this.streamed = streamed;
  }

  static List<LongFunction<ZcoderEvent>> of(Event event, boolean structured, boolean streamed) {
    TurnItems visitor = new TurnItems(event, structured, streamed);
    event.body().accept(visitor);
    return visitor.items;
  }

  /** The id that protocol 1 gives a question. */
  static String approvalId(Event asked) {
    return asked.turnId() + "_" + asked.seq();
  }

  @Override
  public void on(Event.PromptTaken prompt) {
    items.add(seq -> new ZcoderEvent.Status(seq, "Working", prompt.turnId()));
  }

  @Override
  public void on(Event.CommandAnswered answered) {
    items.add(seq -> ZcoderRows.complete(seq, EndReason.COMPLETED));
  }

  @Override
  public void on(Event.TurnEnded ended) {
    String error = ended.outcome().error();
    if (error != null) {
      items.add(seq -> ZcoderRows.plain(seq, "error", error));
    } else if (ended.outcome().reason().isCancellation()) {
      items.add(seq -> new ZcoderEvent.Status(seq, "Stopped", ended.turnId()));
    }
    items.add(seq -> ZcoderRows.complete(seq, ended.outcome().reason()));
  }

  @Override
  public void on(Event.UserMessage message) {
    if (message.inputId() != null) {
      addWhole(message);
    }
  }

  @Override
  public void on(Event.TextDelta delta) {
    addPiece(delta);
  }

  @Override
  public void on(Event.ThoughtDelta delta) {
    addPiece(delta);
  }

  @Override
  public void on(Event.ResponseSaved saved) {
    if (!streamed) {
      addWhole(saved);
    }
  }

  @Override
  public void on(Event.ToolProposed proposed) {
    addPhase("begin", proposed.row(), null);
  }

  @Override
  public void on(Event.PermissionAsked question) {
    items.add(seq -> ZcoderRows.question(seq, approvalId(event), question));
  }

  @Override
  public void on(Event.ToolStarted started) {
    addPhase("running", started.row(), null);
  }

  @Override
  public void on(Event.ToolFinished finished) {
    if (structured) {
      addPhase("complete", finished.row(), finished);
    } else {
      addWhole(finished);
    }
  }

  @Override
  public void on(Event.Notice notice) {
    items.add(seq -> ZcoderRows.plain(seq, "system", notice.text()));
  }

  // Protocol 1 has no events for the rest.

  @Override
  public void on(Event.TurnStarted event) {}

  @Override
  public void on(Event.PermissionSettled event) {}

  @Override
  public void on(Event.SessionEnded event) {}

  private void addPiece(Event.Delta delta) {
    if (streamed) {
      items.add(seq -> ZcoderRows.piece(seq, delta, delta.text()));
    }
  }

  private void addWhole(Event.Body message) {
    if (ZcoderRows.whole(0, message).isPresent()) {
      items.add(seq -> ZcoderRows.whole(seq, message).orElseThrow());
    }
  }

  private void addPhase(String phase, ToolRow row, Event.@Nullable ToolFinished finished) {
    if (structured) {
      items.add(seq -> ZcoderRows.tool(seq, phase, row, finished));
    }
  }
}
