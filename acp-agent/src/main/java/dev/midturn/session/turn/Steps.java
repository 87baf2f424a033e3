package dev.midturn.session.turn;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Input;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.port.Toolbox;
import dev.midturn.session.Event;
import dev.midturn.session.ToolRow;
import dev.midturn.session.context.Compactor;
import dev.midturn.session.goal.GoalPursuit;
import dev.midturn.session.state.History;
import dev.midturn.session.state.SessionState;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The waits of a turn: a model response, its tool calls, a {@code !} command. */
final class Steps {
  /** A model that is cut off inside a call this often in a row will not do better. */
  private static final int MAX_CUT_RESPONSES = 2;

  private record Equipped(String systemPrompt, ToolRunner tools) {}

  private final SessionState session;
  private final Meter meter;
  private final Compactor compactor;
  private final GoalPursuit goal;
  private final StopSwitch stop;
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

  /** Streams one response into history. If it breaks off, what the user saw is kept (S1). */
  Model.Response askModel() throws ModelException {
    stop.setInTools(false);
    History history = session.history();
    Model.Request request =
        new Model.Request(
            equipped().systemPrompt(), equipped().tools().specs(), compactor.messages());
    ResponseStream stream = new ResponseStream(session.journal(), history.nextMessageId());
    Model.Response response;
    try {
      response = meter.ask(request, stream, stop.signal());
    } catch (ModelException | RuntimeException e) {
      ResponseStream.shownSoFar(session.journal())
          .ifPresent(partial -> session.append(new Entry.Assistant(partial, null, true)));
      throw e;
    }
    stream.complete(response.message());
    session.append(new Entry.Assistant(response.message(), response.usage(), false));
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
    return response;
  }

  boolean isStuck() {
    return cutResponses >= MAX_CUT_RESPONSES;
  }

  /** Gives every call of the response a result, a cancelled one once the step is stopped. */
  void runCalls(Model.Response response) {
    AbortSignal abort = stop.signal();
    History history = session.history();
    while (history.firstOpenCall().isPresent()) {
      stop.setInTools(true);
      History.OpenCall open = history.firstOpenCall().orElseThrow();
      Message.Call call =
          response.finish() == Model.Finish.REFUSAL
              ? open.call().withDefect("The response ended in a refusal, so this call was not run.")
              : GoalPursuit.vet(open.call(), response.message());
      Entry.Result result = equipped().tools().run(open.rowId(), call, abort, () -> true);
      session.append(compactor.fit(result, history.openCallCount() == 1));
    }
    abort.check();
  }

  /** Runs the user's command at most once (S6). False if it was dropped before it could start. */
  boolean runCommand(Input command) {
    stop.setInTools(true);
    AbortSignal abort = stop.signal();
    Message.Call call = ToolRow.shellCall(command.text());
    AtomicBoolean claimed = new AtomicBoolean();
    Entry.Result result =
        equipped()
            .tools()
            .run(
                ToolRow.shellId(command),
                call,
                abort,
                () ->
                    session
                        .order()
                        .call(
                            () -> {
                              claimed.set(
                                  !abort.isRaised() && session.delivery().claim(command.id()));
                              return claimed.get();
                            }));
    boolean consumed =
        session
            .order()
            .call(
                () -> {
                  // Stopped before its claim, the command has not run, and stays in the queue.
                  boolean settled =
                      (claimed.get() || !abort.isRaised())
                          && session.delivery().settle(command.id(), result);
                  if (!settled) {
                    session
                        .journal()
                        .append(ToolRow.finished(call.name(), call.arguments(), result));
                  }
                  return settled;
                });
    abort.check();
    return consumed;
  }

  /** Fetched at the first need, so that the wait can be stopped, and then fixed (A5). */
  private Equipped equipped() {
    if (equipped == null) {
      Toolbox.Equipment equipment =
          session.toolbox().equip(session.journal()::notice, stop.signal());
      equipped =
          new Equipped(
              equipment.systemPrompt(),
              new ToolRunner(
                  goal.equip(equipment.tools()), session.approvals(), session.journal()::append));
    }
    return equipped;
  }
}
