package dev.midturn.session.command;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Typed;
import dev.midturn.port.Skill;
import dev.midturn.port.Toolbox;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.session.Turn;
import dev.midturn.session.rewind.Rewinder;
import dev.midturn.session.state.Approvals;
import dev.midturn.session.state.History;
import dev.midturn.session.state.SessionSettings;
import dev.midturn.session.turn.Reminders;
import dev.midturn.session.turn.TurnLoop;
import java.util.List;
import java.util.Optional;

/** Hands each slash command to the class that carries it out. */
public record SlashCommands(
    Inbox inbox,
    Delivery delivery,
    History history,
    SessionSettings settings,
    Approvals approvals,
    Toolbox toolbox,
    Reminders reminders,
    Rewinder rewinder) {

  Turn run(Typed.Slash slash, List<ContentBlock> typed, PromptAnswer answer) {
    String arguments = slash.arguments();
    return switch (slash.command()) {
      case STATUS ->
          answer.say(StatusReport.of(inbox.queue(), history, settings, approvals.policy()));
      case QUEUE ->
          new QueueSlashCommand(inbox, delivery, history, answer, reminders).run(arguments);
      case PLAN -> new PlanSlashCommand(approvals, answer).run(arguments, typed);
      case GOAL -> new GoalSlashCommand(settings, answer).run(arguments, typed);
      case REVIEW -> answer.start(TurnLoop.Start.REVIEW, new Entry.User(typed, null));
      case UNDO -> new RewindSlashCommands(rewinder, answer).undo(arguments);
      case REDO -> new RewindSlashCommands(rewinder, answer).redo(arguments);
      case REWIND -> new RewindSlashCommands(rewinder, answer).rewind(arguments);
      case JOBS -> answer.say(JobsSlashCommand.run(toolbox.jobs(), arguments));
      case PERMISSIONS ->
          answer.say(new PermissionsSlashCommand(approvals, toolbox).run(arguments));
      case COMPACT -> compact(answer, arguments);
    };
  }

  /** The skill whose slash command the prompt starts with. */
  Optional<Skill> skillCalledBy(List<ContentBlock> prompt) {
    if (!(prompt.get(0) instanceof ContentBlock.Text first) || !first.text().startsWith("/")) {
      return Optional.empty();
    }
    String word = first.text().substring(1).split("\\s", 2)[0];
    return toolbox.skills().stream().filter(skill -> skill.name().equals(word)).findFirst();
  }

  private static Turn compact(PromptAnswer answer, String arguments) {
    answer.requireIdle();
    return arguments.isEmpty()
        ? answer.start(TurnLoop.Start.COMPACT)
        : answer.say("`/compact` takes no arguments.");
  }
}
