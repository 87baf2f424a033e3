package dev.midturn.session.turn;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Timing;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.port.Tool;
import dev.midturn.port.Toolbox;
import dev.midturn.session.Event;
import dev.midturn.session.Subscription;
import dev.midturn.session.ToolRow;
import dev.midturn.session.context.Compactor;
import dev.midturn.session.goal.GoalPursuit;
import dev.midturn.session.state.History;
import dev.midturn.session.state.SessionState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The waits of a turn: a model response, its tool calls, a {@code !} command. */
final class Steps {
  /** A model that is cut off inside a call this often in a row will not do better. */
  private static final int MAX_CUT_RESPONSES = 2;

  private record Equipped(String systemPrompt, ToolRunner tools, List<Tool.Spec> specs) {}

  private final SessionState session;
  private final Meter meter;
  private final Compactor compactor;
  private final GoalPursuit goal;
  private final StopSwitch stop;
  private final HeldCalls held = new HeldCalls();
  private @Nullable Equipped equipped;
  private int cutResponses;

  Steps(SessionState session, Meter meter, Compactor compactor, GoalPursuit goal, StopSwitch stop) {
    this.session = session;
    this.meter = meter;
    this.compactor = compactor;
    this.goal = goal;
    this.stop = stop;
  }

  /** Waits for the turn's tools, so that a steer sent meanwhile makes the first request. */
  void equip() {
    var unused = equipped();
  }

  /** Tells the model what has happened beside the conversation, such as the end of a job. */
  void tellNews() {
    session.toolbox().news().forEach(news -> session.history().append(new Entry.Note(news)));
  }

  /**
   * Streams one response into history. If it breaks off, what the user saw is kept (S1). Nothing if
   * an urgent steer has cut it short (H7).
   */
  Optional<Model.Response> askModel() throws ModelException {
    stop.setInTools(false);
    History history = session.history();
    if (history.context().endsWithResponse()) {
      // The steer that it stopped for was dropped, and providers want the user to speak last.
      session.history().append(new Entry.Note("Go on."));
    }
    Model.Request request =
        new Model.Request(equipped().systemPrompt(), equipped().specs(), compactor.messages());
    ResponseStream stream = new ResponseStream(session.journal(), history.nextMessageId());
    AbortSignal abort = stop.signal();
    AbortSignal cut = new AbortSignal();
    Model.Response response;
    try (AbortSignal.Registration onAbort = abort.onRaise(cut::raise);
        AbortSignal.Registration onSteer = session.watch().urgency().when(Timing.NOW, cut::raise)) {
      response = meter.ask(request, stream, cut);
    } catch (ModelException | RuntimeException e) {
      ResponseStream.shownSoFar(session.journal())
          .ifPresent(partial -> session.history().append(new Entry.Assistant(partial, null, true)));
      if (e instanceof AbortSignal.Aborted && cut.isRaised() && !abort.isRaised()) {
        return Optional.empty();
      }
      throw e;
    }
    session.toolbox().responded();
    stream.complete(response.message());
    session.history().append(new Entry.Assistant(response.message(), response.usage(), false));
    session
        .journal()
        .append(
            new Event.UsageChanged(
                history.context().tokens(), meter.contextWindow(), history.spending()));
    cutResponses = response.finish() == Model.Finish.LENGTH ? cutResponses + 1 : 0;
    if (response.finish() == Model.Finish.LENGTH) {
      session.journal().notice("The response was cut off by the model's output limit.");
    } else if (response.message().isEmpty()) {
      session.journal().notice("The model's response was empty.");
    }
    return Optional.of(response);
  }

  boolean isStuck() {
    return cutResponses >= MAX_CUT_RESPONSES;
  }

  /** Gives every call of the response a result. */
  CallBatch.End runCalls(Model.Response response) {
    AbortSignal abort = stop.signal();
    CallBatch.End end = CallBatch.End.RAN;
    if (!response.message().calls().isEmpty()) {
      stop.setInTools(true);
      CallBatch batch =
          new CallBatch(
              session,
              equipped().tools(),
              held,
              compactor,
              () -> meter.spent().or(goal::spent).isEmpty(),
              abort);
      try (Subscription questions = session.journal().subscribe(this::pauseAtQuestions)) {
        end =
            batch.run(
                call ->
                    response.finish() == Model.Finish.REFUSAL
                        ? call.withDefect(
                            "The response ended in a refusal, so this call was not run.")
                        : GoalPursuit.vet(call, response.message()));
      } finally {
        session.files().end();
      }
      awaitSnapshot(end, abort);
    }
    abort.check();
    return end;
  }

  void lapseHeldCalls() {
    held.lapse();
  }

  /**
   * Runs the user's command at most once (S6). False if it was dropped or edited before it began.
   */
  boolean runCommand(Input command) {
    stop.setInTools(true);
    AbortSignal abort = stop.signal();
    ToolRunner.Prepared prepared =
        equipped()
            .tools()
            .prepare(ToolRow.shellId(command), session.approvals().callFor(command), abort);
    ToolRow row = prepared.row();
    session.journal().append(new Event.ToolProposed(row));
    Entry.Result result;
    try {
      result =
          prepared instanceof ToolRunner.Ready ready
              ? claimAndRun(command, ready, abort)
              : ((ToolRunner.Rejected) prepared).result();
    } catch (AbortSignal.Aborted e) {
      result = ToolRunner.notStarted(row);
    } finally {
      session.files().end();
    }
    boolean consumed = settle(command, row, result);
    awaitSnapshot(CallBatch.End.RAN, abort);
    abort.check();
    return consumed;
  }

  private Entry.Result claimAndRun(Input command, ToolRunner.Ready call, AbortSignal abort) {
    Optional<Entry.Result> denial = equipped().tools().denial(call, abort);
    if (denial.isPresent()) {
      return denial.get();
    }
    session.files().begin(call.row().id(), abort);
    if (!session.order().call(() -> !abort.isRaised() && session.delivery().claim(command))) {
      return ToolRunner.notStarted(call.row());
    }
    session.journal().append(new Event.ToolStarted(call.row()));
    return CallBatch.work(session, equipped().tools(), call);
  }

  /** Stopped before its claim, the command has not run, and stays in the queue. */
  private boolean settle(Input command, ToolRow row, Entry.Result result) {
    return session
        .order()
        .call(
            () -> {
              boolean stoppedFirst =
                  stop.signal().isRaised() && session.delivery().claimed().isEmpty();
              boolean settled = !stoppedFirst && session.delivery().settle(command, result);
              if (!settled) {
                session.journal().append(ToolRow.finished(row.name(), row.arguments(), result));
              }
              return settled;
            });
  }

  /** What the user edits while a question stands is not the agent's doing. */
  private void pauseAtQuestions(Event event) {
    if (event.body() instanceof Event.PermissionAsked) {
      session.files().end();
    }
  }

  /**
   * Nor is what they edit during the next response, so that waits, unless a steer is in a hurry.
   */
  private void awaitSnapshot(CallBatch.End end, AbortSignal abort) {
    if (end == CallBatch.End.RAN && !session.watch().urgency().isAtLeast(Timing.NOW)) {
      session.files().awaitEnd(abort);
    }
    if (session.approvals().policy() != ApprovalPolicy.NONE) {
      session.files().prepare();
    }
  }

  /** Fetched at the first need, so that the wait can be stopped, and then fixed (A5). */
  private Equipped equipped() {
    if (equipped == null) {
      Toolbox.Equipment equipment =
          session.toolbox().equip(session.journal()::notice, stop.signal());
      ToolRunner tools =
          new ToolRunner(
              goal.equip(equipment.tools()), session.approvals(), session.journal()::append);
      List<Tool.Spec> specs = new ArrayList<>(tools.specs());
      if (!specs.isEmpty()) {
        // Listed whether or not anything is held, so that the prompt cache keeps hitting (H4).
        specs.add(HeldCalls.RUN_HELD);
      }
      equipped = new Equipped(equipment.systemPrompt(), tools, List.copyOf(specs));
    }
    return equipped;
  }
}
