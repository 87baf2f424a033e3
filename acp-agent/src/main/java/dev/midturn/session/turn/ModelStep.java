package dev.midturn.session.turn;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Timing;
import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.port.Toolbox;
import dev.midturn.session.Event;
import dev.midturn.session.context.Compactor;
import dev.midturn.session.state.History;
import dev.midturn.session.state.Urgency;
import java.util.List;
import java.util.Optional;

/** Asks the model for one response, and streams it into history. */
public final class ModelStep {
  /** A model that is cut off inside a call this often in a row will not do better. */
  private static final int MAX_CUT_RESPONSES = 2;

  private final Journal journal;
  private final History history;
  private final Urgency urgency;
  private final Toolbox toolbox;
  private final TurnTools tools;
  private final Meter meter;
  private final Compactor compactor;
  private int cutResponses;

  public ModelStep(
      Journal journal,
      History history,
      Urgency urgency,
      Toolbox toolbox,
      TurnTools tools,
      Meter meter,
      Compactor compactor) {
    this.journal = journal;
    this.history = history;
    this.urgency = urgency;
    this.toolbox = toolbox;
    this.tools = tools;
    this.meter = meter;
    this.compactor = compactor;
  }

  /**
   * Waits for the turn's tools, and then tells the model what has happened beside the conversation,
   * such as the end of a job.
   *
   * @return whether there was anything to tell
   */
  boolean prepare() {
    tools.load();
    List<String> news = toolbox.news();
    news.forEach(item -> history.append(new Entry.Note(item)));
    return !news.isEmpty();
  }

  /**
   * Returns the response, or nothing if an urgent steer has cut it short (H7). If it breaks off,
   * what the user saw of it is kept (S1).
   */
  Optional<Model.Response> ask(AbortSignal abort) throws ModelException {
    if (history.context().endsWithResponse()) {
      // The steer that the model stopped for was dropped, and providers want the user to speak
      // last.
      history.append(new Entry.Note("Go on."));
    }
    Model.Request request = tools.request(compactor.messages());
    ResponseStream stream =
        new ResponseStream(journal, history.nextMessageId(), history::nextRowId);
    AbortSignal cut = new AbortSignal();
    Model.Response response;
    try (AbortSignal.Registration onAbort = abort.onRaise(cut::raise);
        AbortSignal.Registration onSteer = urgency.when(Timing.NOW, cut::raise)) {
      response = meter.ask(request, stream, cut);
    } catch (ModelException | RuntimeException e) {
      ResponseStream.shownSoFar(journal)
          .ifPresent(partial -> history.append(new Entry.Assistant(partial, null, true)));
      if (e instanceof AbortSignal.Aborted && cut.isRaised() && !abort.isRaised()) {
        return Optional.empty();
      }
      throw e;
    }
    toolbox.responded();
    stream.complete(response.message());
    save(response);
    return Optional.of(response);
  }

  boolean isStuck() {
    return cutResponses >= MAX_CUT_RESPONSES;
  }

  private void save(Model.Response response) {
    history.append(new Entry.Assistant(response.message(), response.usage(), false));
    journal.append(
        new Event.UsageChanged(
            history.context().tokens(), meter.contextWindow(), history.spending()));
    cutResponses = response.finish() == Model.Finish.LENGTH ? cutResponses + 1 : 0;
    if (response.finish() == Model.Finish.LENGTH) {
      journal.notice("The response was cut off by the model's output limit.");
    } else if (response.message().isEmpty()) {
      journal.notice("The model's response was empty.");
    }
  }
}
