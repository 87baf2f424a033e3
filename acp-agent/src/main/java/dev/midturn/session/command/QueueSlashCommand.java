package dev.midturn.session.command;

import dev.midturn.inbox.InputQueue;
import dev.midturn.inbox.Refusal;
import dev.midturn.port.Markdown;
import dev.midturn.protocol.id.InputId;
import dev.midturn.session.Turn;
import dev.midturn.session.state.SessionState;
import dev.midturn.session.turn.Reminders;
import dev.midturn.session.turn.TurnLoop;

/** {@code /queue} and its family (S5). */
final class QueueSlashCommand {
  private final SessionState session;
  private final PromptAnswer answer;
  private final Reminders reminders;

  QueueSlashCommand(SessionState session, PromptAnswer answer, Reminders reminders) {
    this.session = session;
    this.answer = answer;
    this.reminders = reminders;
  }

  Turn run(String arguments) {
    String[] words = arguments.split("\\s+", -1);
    if (arguments.isEmpty()) {
      return answer.say(describe(session.inbox().queue()));
    } else if (arguments.equals("resume")) {
      return resume();
    } else if (arguments.equals("clear")) {
      InputQueue removed = session.inbox().clear();
      return answer.say(
          removed.inputs().isEmpty()
              ? "Nothing was pending."
              : "Discarded:\n" + Markdown.fenced(removed.listing()));
    } else if (words.length == 2 && words[0].equals("drop")) {
      return answer.say(drop(new InputId(words[1])));
    }
    return answer.say("Use `/queue`, `/queue resume`, `/queue drop ID` or `/queue clear`.");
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
    answer.requireIdle();
    // Some clients hide what is said during a load, so this is said again.
    reminders.aboutRecovery().forEach(answer::mention);
    if (session.inbox().queue().parkedCount() > 0) {
      return answer.start(TurnLoop.Start.DELIVER, session.delivery()::openWithParked);
    } else if (session.history().context().unanswered().isPresent()) {
      return answer.start(TurnLoop.Start.ANSWER);
    }
    return answer.say("Nothing is parked, and no message is unanswered.");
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
}
