package dev.midturn.session.command;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Contents;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Tables;
import dev.midturn.inbox.Typed;
import dev.midturn.journal.Journal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Skill;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.session.Event;
import dev.midturn.session.Turn;
import dev.midturn.session.state.Approvals;
import dev.midturn.session.state.SessionSettings;
import dev.midturn.session.turn.TurnLoop;
import dev.midturn.session.turn.Turns;
import java.util.List;
import java.util.function.Consumer;

/** What a prompt means: words for the model, a {@code !} command, or a slash command (D10). */
public record Prompts(
    Journal journal,
    Inbox inbox,
    Delivery delivery,
    SessionSettings settings,
    Approvals approvals,
    Turns turns,
    SlashCommands commands) {
  private static final int TITLE_LENGTH = 80;

  public Turn send(List<ContentBlock> content, Typed meaning, Sender sender) {
    Contents.check(content);
    PromptAnswer answer = new PromptAnswer(journal, delivery, turns, content, sender);
    if (meaning instanceof Typed.Slash slash) {
      Turn turn = commands.run(slash, content, answer);
      return slash.givesTask() ? titled(turn, content) : turn;
    } else if (meaning instanceof Typed.Shell shell) {
      answer.requireIdle();
      return shell.command().isBlank()
          ? answer.say(
              "`!COMMAND` runs a shell command in the workspace and adds its output to the conversation.")
          : titled(
              answer.run(
                  "!" + shell.command(), input -> approvals.sentFromHere(input.id(), content)),
              content);
    }
    Entry prompt = new Entry.User(content, null);
    Skill skill = commands.skillCalledBy(content).orElse(null);
    return titled(
        skill == null
            ? answer.start(TurnLoop.Start.ANSWER, prompt)
            : answer.start(TurnLoop.Start.ANSWER, prompt, new Entry.Note(skill.instructions())),
        content);
  }

  /** Adds input to the open turn, with a change {@code alongside} in the same transaction. */
  public Input queue(Submission submission, Consumer<Tables> alongside) {
    turns.recordEnd();
    Input input = inbox.submit(submission, alongside);
    approvals.sentFromHere(input.id(), submission.content());
    return input;
  }

  private Turn titled(Turn turn, List<ContentBlock> prompt) {
    if (settings.title() == null && !turn.outcome().isDone()) {
      String title = Excerpt.firstLine(ContentBlock.display(prompt), TITLE_LENGTH);
      try {
        journal.append(new Event.Titled(settings.suggestTitle(title)));
      } catch (Refusal unavailable) {
        // The turn has opened, so its prompt must not be refused. It reports the store itself.
      }
    }
    return turn;
  }
}
