package dev.midturn.session.command;

import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.InputQueue;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.SlashCommand;
import dev.midturn.inbox.TypedEdit;
import dev.midturn.port.Markdown;
import dev.midturn.session.Turn;
import dev.midturn.session.state.History;
import dev.midturn.session.turn.Reminders;
import dev.midturn.session.turn.TurnLoop;
import java.util.function.Supplier;

/** {@code /queue} and its family (S5). */
record QueueSlashCommand(
    Inbox inbox, Delivery delivery, History history, PromptAnswer answer, Reminders reminders) {

  Turn run(String arguments) {
    String[] words = arguments.split("\\s+", -1);
    if (arguments.isEmpty()) {
      return answer.say(describe(inbox.queue()));
    } else if (arguments.equals("resume")) {
      return resume();
    } else if (arguments.equals("clear")) {
      InputQueue removed = inbox.clear();
      return answer.say(
          removed.inputs().isEmpty()
              ? "Nothing was pending."
              : "Discarded:\n" + Markdown.fenced(removed.listing()));
    } else if (words.length == 2 && words[0].equals("drop")) {
      return answer.say(unlessRefused("Not dropped", () -> drop(words[1])));
    }
    return answer.say(unlessRefused("Not changed", () -> edit(arguments)));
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
        + Markdown.fenced(queue.numbered());
  }

  private Turn resume() {
    answer.requireIdle();
    // Some clients hide what is said during a load, so this is said again.
    reminders.aboutRecovery().forEach(answer::mention);
    if (inbox.queue().parkedCount() > 0) {
      return answer.start(TurnLoop.Start.DELIVER, delivery::openWithParked);
    } else if (history.unanswered().isPresent()) {
      return answer.start(TurnLoop.Start.ANSWER);
    }
    return answer.say("Nothing is parked, and no message is unanswered.");
  }

  private String drop(String name) {
    Input dropped = inbox.drop(inbox.queue().idOf(name));
    return "Discarded " + dropped.id() + ":\n" + Markdown.fenced(dropped.text());
  }

  private String edit(String arguments) {
    return TypedEdit.apply(arguments, inbox)
        .map(edited -> "Changed. " + describe(inbox.queue()))
        .orElse(
            "Use `/queue`, or `/queue "
                + SlashCommand.QUEUE.argumentHint()
                + "`. N is a place in the list, or an id.");
  }

  private static String unlessRefused(String otherwise, Supplier<String> change) {
    try {
      return change.get();
    } catch (Refusal refusal) {
      if (refusal.reason() == Refusal.Reason.STORE_UNAVAILABLE) {
        throw refusal;
      }
      return otherwise + ". " + refusal.getMessage() + ".";
    }
  }
}
