package dev.midturn.session.turn;

import static java.util.Objects.requireNonNull;

import dev.midturn.history.Entry;
import dev.midturn.history.Entry.Status;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import dev.midturn.session.ToolRow;
import dev.midturn.session.state.Approvals;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Takes one call from its arguments to its result: preview, approval, work. */
public final class ToolRunner {
  private final Map<String, Tool> tools = new LinkedHashMap<>();
  private final Approvals approvals;
  private final Consumer<Event.Body> events;

  public ToolRunner(List<Tool> tools, Approvals approvals, Consumer<Event.Body> events) {
    tools.forEach(tool -> this.tools.put(tool.spec().name(), tool));
    this.approvals = approvals;
    this.events = events;
  }

  public List<Tool.Spec> specs() {
    return tools.values().stream().map(Tool::spec).toList();
  }

  /**
   * Always returns a result, because a model refuses a history in which a call has none.
   *
   * @param mayStart asked after approval, at the last moment before anything changes
   */
  public Entry.Result run(
      ToolCallId id, Message.Call call, AbortSignal abort, BooleanSupplier mayStart) {
    ToolRow bare = ToolRow.bare(id, call);
    Tool tool = tools.get(call.name());
    if (abort.isRaised()) {
      return propose(bare).ending(Status.CANCELLED, "Cancelled before it started.");
    } else if (call.defect() != null) {
      return propose(bare).ending(Status.INVALID_ARGUMENTS, call.defect());
    } else if (tool == null) {
      return propose(bare)
          .ending(
              Status.UNKNOWN_TOOL,
              "There is no tool "
                  + call.name()
                  + ". The tools are: "
                  + String.join(", ", tools.keySet()));
    }
    Tool.Action action;
    try {
      action = tool.prepare(call.arguments(), abort);
    } catch (ToolException | RuntimeException e) {
      return failure(propose(bare), e, "Cancelled before it started.");
    }
    ToolRow row = propose(bare.showing(action.preview()));
    try {
      Optional<String> objection = approvals.objection(row, tool.spec().effect(), action, abort);
      if (objection.isPresent()) {
        return row.ending(Status.DENIED, objection.get());
      } else if (abort.isRaised() || !mayStart.getAsBoolean()) {
        throw new AbortSignal.Aborted();
      }
    } catch (AbortSignal.Aborted e) {
      return row.ending(Status.CANCELLED, "Cancelled before it started.");
    }
    return work(row, action);
  }

  private Entry.Result work(ToolRow row, Tool.Action action) {
    events.accept(new Event.ToolStarted(row));
    AtomicReference<String> soFar = new AtomicReference<>("");
    try {
      Tool.Output output =
          action.run(
              progress -> {
                soFar.set(progress);
                events.accept(new Event.ToolProgress(row.id(), progress));
              });
      return new Entry.Result(
          row.id(),
          row.preview(),
          output.failed() ? Status.FAILED : Status.SUCCEEDED,
          output.text(),
          output.plan(),
          output.images().isEmpty() ? null : output.images());
    } catch (ToolException | RuntimeException e) {
      String output = requireNonNull(soFar.get());
      return failure(
          row,
          e,
          "Cancelled while it ran; it may have had side effects."
              + (output.isEmpty() ? "" : " Its output so far:\n" + output));
    }
  }

  private ToolRow propose(ToolRow row) {
    events.accept(new Event.ToolProposed(row));
    return row;
  }

  private static Entry.Result failure(ToolRow row, Exception cause, String ifCancelled) {
    if (cause instanceof AbortSignal.Aborted) {
      return row.ending(Status.CANCELLED, ifCancelled);
    } else if (cause instanceof ToolException explained) {
      return row.ending(Status.FAILED, explained.getMessage());
    }
    System.getLogger(Session.class.getName())
        .log(System.Logger.Level.ERROR, "The tool " + row.name() + " failed", cause);
    return row.ending(Status.FAILED, "The tool failed: " + cause);
  }
}
