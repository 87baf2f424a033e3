package dev.midturn.session.context;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.history.Entry;
import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.port.Toolbox;
import dev.midturn.session.Event;
import dev.midturn.session.state.History;
import dev.midturn.session.turn.Meter;
import dev.midturn.session.turn.ResponseStream;
import java.util.List;

/**
 * Keeps a turn's requests within the model's window: by cutting tool results as they come, by
 * summarising what the model has answered, and last by shortening what it has not.
 */
public final class Compactor {
  /** These four are shares of the model's context window. */
  private static final double FULL = 0.8;

  private static final double RESULTS_OF_A_STEP = 0.4;
  private static final double KEPT_RESPONSE = 0.25;
  private static final double QUOTES = 0.125;

  /** A request that is refused at this size is too long for reasons that no cut can mend. */
  private static final int SMALLEST_REQUEST = 500;

  private static final int SMALLEST_RESULT = 100;
  private static final int MAX_CUT_OFF_SUMMARIES = 3;

  private final Journal journal;
  private final History history;
  private final Toolbox toolbox;
  private final Meter meter;
  private boolean overflowPending;
  private Shortening shortening = Shortening.NONE;

  /** What the results of the current step have taken so far. */
  private long resultTokens;

  public Compactor(Journal journal, History history, Toolbox toolbox, Meter meter) {
    this.journal = journal;
    this.history = history;
    this.toolbox = toolbox;
    this.meter = meter;
  }

  /** The messages of the next request. */
  public List<Message> messages() {
    return shortening.apply(context().messages());
  }

  /** Cuts a result to what is left of its step's share, of which it leaves half to later calls. */
  public Entry.Result fit(Entry.Result result, boolean lastOfStep) {
    long left = (long) (meter.contextWindow() * RESULTS_OF_A_STEP) - resultTokens;
    String text =
        Tokens.cut(result.text(), Math.max(SMALLEST_RESULT, lastOfStep ? left : left / 2));
    resultTokens = lastOfStep ? 0 : resultTokens + Tokens.of(text);
    return text.equals(result.text())
        ? result
        : result
            .withText(text + "\n[This was too long to show whole. Ask for a smaller part of it.]")
            .shownAs(requireNonNullElse(result.shown(), text));
  }

  public boolean isDue() {
    return overflowPending
        || (context().tokens() > meter.contextWindow() * FULL && context().canSummarise(kept()));
  }

  /** The model found a request too long. True if the next one will be shorter. */
  public boolean overflowed() {
    if (context().canSummarise(kept())) {
      overflowPending = true;
      return true;
    }
    long refused = size(messages());
    Shortening shorter =
        Shortening.toFit(context().messages(), Math.min(meter.contextWindow(), refused) / 2);
    if (refused <= SMALLEST_REQUEST || size(shorter.apply(context().messages())) >= refused) {
      return false;
    }
    if (shortening.equals(Shortening.NONE)) {
      journal.notice(
          "The latest messages do not fit the model's context window, so it sees only the start and the end of the longest. The stored history is whole.");
    }
    shortening = shorter;
    return true;
  }

  public void compact(AbortSignal abort) throws ModelException {
    int kept = kept();
    if (!context().canSummarise(kept)) {
      overflowPending = false;
      journal.notice("There is nothing to compact.");
      return;
    }
    journal.append(new Event.Notice("Compacting the conversation…", Event.Notice.Topic.COMPACTING));
    // After an overflow the real window may be smaller than the one we know of.
    long window =
        overflowPending
            ? Math.min(meter.contextWindow(), context().tokens())
            : meter.contextWindow();
    history.append(summarise(kept, Math.max(window, 4L * SMALLEST_REQUEST), abort));
    toolbox.forgetSeen();
    overflowPending = false;
    shortening = Shortening.NONE;
    journal.append(
        new Event.UsageChanged(context().tokens(), meter.contextWindow(), history.spending()));
    journal.append(
        new Event.Notice(
            "Compacted. The model now sees a summary; the stored history is whole.",
            Event.Notice.Topic.COMPACTED));
  }

  /** A request that overflows, or whose answer is cut off, is made again with half as much. */
  private Entry.Summary summarise(int kept, long knownWindow, AbortSignal abort)
      throws ModelException {
    List<Message> all = context().messages();
    List<Message> old = all.subList(0, all.size() - kept);
    int cutOff = 0;
    for (long window = knownWindow; ; window /= 2) {
      window =
          Math.min(
              window, meter.contextWindow()); // An overflow may have revealed a smaller window.
      Model.Response response;
      try {
        response =
            meter.ask(Summaries.request(old, window / 2), ResponseStream.unseen(journal), abort);
      } catch (ModelException e) {
        if (e.kind() == ModelException.Kind.CONTEXT_OVERFLOW && window / 2 > SMALLEST_REQUEST) {
          continue;
        }
        throw e;
      }
      String summary = response.message().text();
      if (response.finish() == Model.Finish.COMPLETE && !summary.isBlank()) {
        return new Entry.Summary(
            Summaries.frame(summary, context().wordsBefore(kept), (long) (window * QUOTES)), kept);
      } else if (response.finish() != Model.Finish.LENGTH) {
        throw notCompacted("The model wrote no summary");
      } else if (++cutOff == MAX_CUT_OFF_SUMMARIES) {
        throw notCompacted("The model's output limit cut its summary off");
      }
    }
  }

  private int kept() {
    return context().countToKeep((long) (meter.contextWindow() * KEPT_RESPONSE));
  }

  private Context context() {
    return history.context();
  }

  private static long size(List<Message> messages) {
    return messages.stream().mapToLong(Tokens::of).sum();
  }

  private static ModelException notCompacted(String why) {
    return new ModelException(
        ModelException.Kind.OTHER, why + ", so the conversation was not compacted");
  }
}
