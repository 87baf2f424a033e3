package dev.midturn.session.command;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Contents;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Typed;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Skill;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.session.Event;
import dev.midturn.session.Turn;
import dev.midturn.session.rewind.Rewinder;
import dev.midturn.session.state.SessionState;
import dev.midturn.session.turn.Reminders;
import dev.midturn.session.turn.TurnLoop;
import dev.midturn.session.turn.Turns;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a prompt means: words for the model, a {@code !} command, or a slash command (D10). */
public final class Prompts {
  private static final int TITLE_LENGTH = 80;

  private final SessionState session;
  private final Turns turns;
  private final Reminders reminders;

  public Prompts(SessionState session, Turns turns, Reminders reminders) {
    this.session = session;
    this.turns = turns;
    this.reminders = reminders;
  }

  public Turn send(List<ContentBlock> content, Typed meaning, Sender sender) {
    Contents.check(content);
    PromptAnswer answer = new PromptAnswer(session, turns, content, sender);
    if (meaning instanceof Typed.Slash slash) {
      return switch (slash.command()) {
        case STATUS -> answer.say(StatusReport.of(session));
        case QUEUE -> new QueueSlashCommand(session, answer, reminders).run(slash.arguments());
        case GOAL ->
            titled(new GoalSlashCommand(session, answer).run(slash.arguments(), content), content);
        case UNDO -> rewinding(answer).undo(slash.arguments());
        case REDO -> rewinding(answer).redo(slash.arguments());
        case REWIND -> rewinding(answer).rewind(slash.arguments());
        case JOBS -> answer.say(JobsSlashCommand.run(session.toolbox().jobs(), slash.arguments()));
        case PERMISSIONS -> answer.say(new PermissionsSlashCommand(session).run(slash.arguments()));
        case COMPACT -> compact(answer, slash.arguments());
      };
    } else if (meaning instanceof Typed.Shell shell) {
      answer.requireIdle();
      session.approvals().sentFromHere(content);
      return shell.command().isBlank()
          ? answer.say(
              "`!COMMAND` runs a shell command in the workspace and adds its output to the conversation.")
          : titled(answer.run("!" + shell.command()), content);
    }
    Entry prompt = new Entry.User(content, null);
    Skill skill = calledUp(content);
    return titled(
        skill == null
            ? answer.start(TurnLoop.Start.ANSWER, prompt)
            : answer.start(TurnLoop.Start.ANSWER, prompt, new Entry.Note(skill.instructions())),
        content);
  }

  /** The skill whose slash command the prompt starts with. */
  private @Nullable Skill calledUp(List<ContentBlock> prompt) {
    if (!(prompt.get(0) instanceof ContentBlock.Text first) || !first.text().startsWith("/")) {
      return null;
    }
    String word = first.text().substring(1).split("\\s", 2)[0];
    return session.toolbox().skills().stream()
        .filter(skill -> skill.name().equals(word))
        .findFirst()
        .orElse(null);
  }

  private RewindSlashCommands rewinding(PromptAnswer answer) {
    return new RewindSlashCommands(new Rewinder(session, turns), answer);
  }

  private static Turn compact(PromptAnswer answer, String arguments) {
    answer.requireIdle();
    return arguments.isEmpty()
        ? answer.start(TurnLoop.Start.COMPACT)
        : answer.say("`/compact` takes no arguments.");
  }

  private Turn titled(Turn turn, List<ContentBlock> prompt) {
    if (session.settings().title() == null && !turn.outcome().isDone()) {
      String title = Excerpt.firstLine(ContentBlock.display(prompt), TITLE_LENGTH);
      try {
        session.journal().append(new Event.Titled(session.settings().suggestTitle(title)));
      } catch (Refusal unavailable) {
        // The turn has opened, so its prompt must not be refused. It reports the store itself.
      }
    }
    return turn;
  }
}
