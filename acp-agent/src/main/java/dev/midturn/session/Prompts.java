package dev.midturn.session;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Contents;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Typed;
import dev.midturn.port.Excerpt;
import dev.midturn.protocol.content.ContentBlock;
import java.util.List;

/** What a prompt means: words for the model, a {@code !} command, or a slash command (D10). */
final class Prompts {
  private static final int TITLE_LENGTH = 80;

  private final Parts session;
  private final Turns turns;
  private final QueueCommand queue;
  private final GoalCommand goal;

  Prompts(Parts session, Turns turns, Reminders reminders) {
    this.session = session;
    this.turns = turns;
    this.queue = new QueueCommand(session, turns, reminders);
    this.goal = new GoalCommand(session, turns);
  }

  Turn send(List<ContentBlock> content, Typed meaning) {
    Contents.check(content);
    if (meaning instanceof Typed.Slash slash) {
      return switch (slash.command()) {
        case STATUS -> say(session, StatusReport.of(session));
        case QUEUE -> queue.run(slash.arguments());
        case GOAL -> titled(goal.run(slash.arguments(), content), content);
        case COMPACT -> compact(slash.arguments());
      };
    } else if (meaning instanceof Typed.Shell shell) {
      turns.requireIdle();
      return shell.command().isBlank()
          ? say(
              session,
              "`!COMMAND` runs a shell command in the workspace and adds its output to the conversation.")
          : titled(
              turns.start(
                  TurnLoop.Start.DELIVER,
                  turn -> session.delivery().openWithCommand(turn, "!" + shell.command())),
              content);
    }
    return titled(
        turns.start(
            TurnLoop.Start.ANSWER,
            turn -> session.delivery().open(turn, List.of(new Entry.User(content, null)))),
        content);
  }

  /** Answers a prompt at once, with no turn. */
  static Turn say(Parts session, String text) {
    session.events().notice(text);
    Turn answer = Turn.next();
    answer.outcome().complete(Outcome.of(EndReason.COMPLETED));
    return answer;
  }

  private Turn compact(String arguments) {
    turns.requireIdle();
    return arguments.isEmpty()
        ? turns.start(TurnLoop.Start.COMPACT, turn -> session.delivery().open(turn, List.of()))
        : say(session, "`/compact` takes no arguments.");
  }

  private Turn titled(Turn turn, List<ContentBlock> prompt) {
    if (session.profile().title() == null && !turn.outcome().isDone()) {
      String title = Excerpt.firstLine(ContentBlock.display(prompt), TITLE_LENGTH);
      try {
        session.profile().setTitle(title);
        session.events().emit(new Event.Titled(title));
      } catch (Refusal unavailable) {
        // The turn has opened, so its prompt must not be refused. It reports the store itself.
      }
    }
    return turn;
  }
}
