package dev.midturn.session;

import dev.midturn.history.Spending;
import dev.midturn.inbox.Child;
import dev.midturn.inbox.ChildTable;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.journal.StoredJournal;
import org.jspecify.annotations.Nullable;

/**
 * What a child is doing, or how it has ended.
 *
 * @param activity a few words, such as the title of its running call; empty if there are none
 * @param asking whether it waits for the user's answer
 * @param spending what it and its own children have used
 * @param outcome null while it works
 */
public record ChildStatus(
    Child child, String activity, boolean asking, Spending spending, @Nullable Outcome outcome) {
  /** As far as the store knows it. Only {@link Event.ChildrenAtWork} has the activity. */
  public static ChildStatus stored(Store store, Child child) {
    Spending spending =
        store.read(
            tables ->
                tables
                    .sessions()
                    .find(child.id())
                    .map(StoredSession::spending)
                    .orElse(Spending.NONE));
    boolean working =
        store.writeUnsynced(
            tables ->
                tables.hasOwner(child.parent())
                    && tables
                        .children()
                        .of(child.parent(), ChildTable.Stage.WORKING)
                        .contains(child));
    return new ChildStatus(child, "", false, spending, working ? null : outcomeOf(store, child));
  }

  /** How a child that no longer runs has ended. One whose end nobody recorded was killed. */
  public static Outcome outcomeOf(Store store, Child child) {
    return new StoredJournal(store, child.id())
        .findLast(Event.TurnEnded.class, Long.MAX_VALUE, any -> true)
        .map(event -> ((Event.TurnEnded) event.body()).outcome())
        .orElse(Outcome.of(EndReason.SHUTDOWN));
  }

  /** How it has ended, or else what it is doing, as a sentence. */
  public String summary() {
    if (outcome == null) {
      return activity.isEmpty() ? "It is working." : "It is working: " + activity;
    }
    return switch (outcome.reason()) {
      case COMPLETED -> "It has finished.";
      case ABORTED_STREAMING, ABORTED_TOOLS -> "It was stopped before it had finished.";
      case SHUTDOWN -> "It was interrupted when midturn stopped, and was not run again.";
      default -> outcome.description().orElseThrow().replace("The turn", "It");
    };
  }
}
