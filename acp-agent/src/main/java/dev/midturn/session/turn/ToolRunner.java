package dev.midturn.session.turn;

import dev.midturn.concurrent.Guarded;
import dev.midturn.history.Entry;
import dev.midturn.history.Entry.Status;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ChildAgent;
import dev.midturn.port.Jobs;
import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Event;
import dev.midturn.session.ToolRow;
import dev.midturn.session.state.Approvals;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Takes one call from its arguments to its result. */
final class ToolRunner {
  /** A call whose arguments have been looked at. Nothing has changed yet. */
  sealed interface Prepared {
    ToolRow row();
  }

  record Ready(ToolRow row, Tool.Effect effect, Tool.Action action, AbortSignal abort)
      implements Prepared {
    boolean hasSideEffect() {
      return action.hasSideEffect(effect);
    }
  }

  record Rejected(ToolRow row, Entry.Result result) implements Prepared {}

  private final Map<String, Tool> tools = new LinkedHashMap<>();
  private final SessionId session;
  private final Approvals approvals;
  private final Consumer<Event.Body> events;
  private final Delegation delegation;

  ToolRunner(
      List<Tool> tools,
      SessionId session,
      Approvals approvals,
      Delegation delegation,
      Consumer<Event.Body> events) {
    this.delegation = delegation;
    tools.forEach(tool -> this.tools.put(tool.spec().name(), tool));
    this.session = session;
    this.approvals = approvals;
    this.events = events;
  }

  List<Tool.Spec> specs() {
    return tools.values().stream().map(Tool::spec).toList();
  }

  Prepared prepare(ToolCallId id, Message.Call call, AbortSignal abort) {
    ToolRow bare = ToolRow.bare(id, call);
    Tool tool = tools.get(call.name());
    if (abort.isRaised()) {
      return new Rejected(bare, notStarted(bare));
    } else if (call.defect() != null) {
      return new Rejected(bare, bare.ending(Status.INVALID_ARGUMENTS, call.defect()));
    } else if (tool == null) {
      return new Rejected(
          bare,
          bare.ending(
              Status.UNKNOWN_TOOL,
              "There is no tool "
                  + call.name()
                  + ". The tools are: "
                  + String.join(", ", tools.keySet())));
    }
    try {
      Tool.Action action = tool.prepare(call.arguments(), abort);
      return new Ready(
          bare.showing(action.preview()), action.effect(tool.spec().effect()), action, abort);
    } catch (ToolException | RuntimeException e) {
      return new Rejected(bare, failure(bare, e, notStarted(bare).text()));
    }
  }

  /** Lets the work get ready. Raising {@code withdrawal} ends that, and throws. */
  void setUp(Ready call, List<Path> uncovered, AbortSignal withdrawal) {
    Ready stoppable = new Ready(call.row(), call.effect(), call.action(), withdrawal);
    call.action().work().setUp(new RunningCall(stoppable, uncovered));
  }

  /** Always returns a result, because a model refuses a history in which a call has none. */
  Entry.Result work(Ready call, Consumer<Jobs.Continuation> jobs) {
    ToolRow row = call.row();
    RunningCall running = new RunningCall(call, List.of());
    try {
      Tool.Output output = call.action().run(running);
      Jobs.Continuation job = output.continuation();
      if (job != null) {
        jobs.accept(job);
      }
      return new Entry.Result(
          row.id(),
          row.preview(),
          output.failed() ? Status.FAILED : Status.SUCCEEDED,
          output.text(),
          output.plan(),
          output.images().isEmpty() ? null : output.images(),
          output.shown(),
          job == null ? null : job.id());
    } catch (ToolException | RuntimeException e) {
      String output = running.outputSoFar;
      return failure(
          row,
          e,
          "Cancelled while it ran; it may have had side effects."
              + (output.isEmpty() ? "" : " Its output so far:\n" + output));
    }
  }

  /** The first sentence says why. The rest tells the model what to do. */
  static Entry.Result denied(ToolRow row, String objection) {
    return row.ending(Status.DENIED, objection)
        .shownAs(objection.replaceFirst("(?s)(?<=\\.) .*", ""));
  }

  static Entry.Result notStarted(ToolRow row) {
    return row.ending(Status.CANCELLED, "Cancelled before it started.");
  }

  private static Entry.Result failure(ToolRow row, Exception cause, String ifCancelled) {
    if (cause instanceof AbortSignal.Aborted) {
      return row.ending(Status.CANCELLED, ifCancelled);
    } else if (cause instanceof ToolException explained) {
      return row.ending(Status.FAILED, explained.getMessage());
    }
    Guarded.log("The tool " + row.name(), cause);
    return row.ending(Status.FAILED, "The tool failed: " + cause);
  }

  private final class RunningCall implements Tool.Context {
    private final Ready call;
    private final List<Path> uncovered;
    private volatile String outputSoFar = "";

    RunningCall(Ready call, List<Path> uncovered) {
      this.call = call;
      this.uncovered = uncovered;
    }

    @Override
    public List<Path> uncovered() {
      return uncovered;
    }

    @Override
    public SessionId session() {
      return session;
    }

    @Override
    public AbortSignal abort() {
      return call.abort();
    }

    @Override
    public void progress(String output) {
      outputSoFar = output;
      events.accept(new Event.ToolProgress(call.row().id(), output));
    }

    @Override
    public Tool.Consent ask(Tool.Preview question, String scope, AbortSignal withdrawal) {
      return approvals.consent(call.row().showing(question), scope, withdrawal);
    }

    @Override
    public Tool.Answer choose(List<String> choices, AbortSignal withdrawal) {
      return approvals.choose(call.row(), choices, withdrawal);
    }

    @Override
    public ChildAgent startAgent(ChildAgent.Task task) throws ToolException {
      return delegation.start(task, call.row().id(), call.abort());
    }
  }
}
