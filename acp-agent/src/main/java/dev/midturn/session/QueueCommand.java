package dev.midturn.session;

import dev.midturn.inbox.InputQueue;
import dev.midturn.inbox.Refusal;
import dev.midturn.port.Markdown;
import dev.midturn.protocol.id.InputId;
import java.util.List;

/** {@code /queue} and its family (S5). */
final class QueueCommand {
  private final Parts session;
  private final Turns turns;
  private final Reminders reminders;

  QueueCommand(Parts session, Turns turns, Reminders reminders) {
    this.session = session;
    this.turns = turns;
    this.reminders = reminders;
  }

  Turn run(String arguments) {
    String[] words = arguments.split("\\s+", -1);
    if (arguments.isEmpty()) {
      return say(describe(session.inbox().queue()));
    } else if (arguments.equals("resume")) {
      return resume();
    } else if (arguments.equals("clear")) {
      InputQueue removed = session.inbox().clear();
      return say(
          removed.inputs().isEmpty()
              ? "Nothing was pending."
              : "Discarded:\n" + Markdown.fenced(removed.listing()));
    } else if (words.length == 2 && words[0].equals("drop")) {
      return say(drop(new InputId(words[1])));
    }
    return say("Use `/queue`, `/queue resume`, `/queue drop ID` or `/queue clear`.");
  }

  static String describe(InputQueue queue) {
    if (queue.inputs().isEmpty()) {
      return "The queue is empty.";
    }
    long parked = queue.parkedCount();
    return queue.inputs().size()
        + " pending"
        + (parked == 0 ? "" : ", " + parked + " parked until `/queue resume`")
        + ":\n"
        + Markdown.fenced(queue.listing());
  }

  private Turn resume() {
    turns.requireIdle();
    turns.recordEnd();
    // Some clients hide what is said during a load, so this is said again.
    reminders.aboutRecovery().forEach(session.events()::notice);
    if (session.inbox().queue().parkedCount() > 0) {
      return turns.start(TurnLoop.Start.DELIVER, session.delivery()::openWithParked);
    } else if (session.history().context().unanswered().isPresent()) {
      return turns.start(TurnLoop.Start.ANSWER, turn -> session.delivery().open(turn, List.of()));
    }
    return say("Nothing is parked, and no message is unanswered.");
  }

  private String drop(InputId id) {
    try {
      return "Discarded " + id + ":\n" + Markdown.fenced(session.inbox().drop(id).text());
    } catch (Refusal refusal) {
      if (refusal.reason() == Refusal.Reason.STORE_UNAVAILABLE) {
        throw refusal;
      }
      return "Not dropped. " + refusal.getMessage() + ".";
    }
  }

  private Turn say(String text) {
    return Prompts.say(session, text);
  }
}
