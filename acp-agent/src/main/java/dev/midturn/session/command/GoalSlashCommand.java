package dev.midturn.session.command;

import dev.midturn.history.Entry;
import dev.midturn.history.Goal;
import dev.midturn.port.Markdown;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Turn;
import dev.midturn.session.goal.GoalPursuit;
import dev.midturn.session.state.SessionSettings;
import dev.midturn.session.turn.TurnLoop;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code /goal} and its family. All of them need an idle session (D10). */
record GoalSlashCommand(SessionSettings settings, PromptAnswer answer) {
  private static final Pattern WITH_BUDGET =
      Pattern.compile("--tokens\\s+([1-9]\\d{0,17})\\s+(.+)", Pattern.DOTALL);
  private static final String NO_GOAL = "There is no goal. `/goal [--tokens N] TEXT` sets one.";

  Turn run(String arguments, List<ContentBlock> typed) {
    answer.requireIdle();
    return switch (arguments) {
      case "", "status" -> report();
      case "pause" -> {
        settings
            .goal()
            .filter(goal -> goal.state() != Goal.State.COMPLETE)
            .ifPresent(goal -> settings.setGoal(goal.in(Goal.State.PAUSED)));
        yield report();
      }
      case "clear" -> {
        settings.setGoal(null);
        yield report();
      }
      case "resume" ->
          settings
              .goal()
              .filter(goal -> goal.state() != Goal.State.COMPLETE)
              .map(goal -> pursue(goal.resumed(), typed))
              .orElseGet(this::report);
      default -> start(arguments, typed);
    };
  }

  static String describe(Goal goal) {
    return "Goal ("
        + Json.nameOf(goal.state())
        + ", "
        + goal.tokensUsed()
        + (goal.tokenLimit() == null ? "" : " of " + goal.tokenLimit())
        + " tokens, "
        + goal.rejections()
        + " rejections):\n"
        + Markdown.fenced(goal.objective());
  }

  private Turn start(String arguments, List<ContentBlock> typed) {
    Matcher budgeted = WITH_BUDGET.matcher(arguments);
    if (budgeted.matches()) {
      return pursue(Goal.start(budgeted.group(2), Long.valueOf(budgeted.group(1))), typed);
    }
    return arguments.startsWith("--")
        ? answer.say("Use `/goal --tokens N TEXT`, where N is a positive whole number.")
        : pursue(Goal.start(arguments, null), typed);
  }

  private Turn pursue(Goal goal, List<ContentBlock> typed) {
    // Paused until its own turn begins: a cancelled turn may still be on its way out (S2).
    settings.setGoal(goal.in(Goal.State.PAUSED));
    return answer.start(
        TurnLoop.Start.PURSUE, new Entry.User(typed, null), GoalPursuit.briefing(goal));
  }

  private Turn report() {
    return answer.say(settings.goal().map(GoalSlashCommand::describe).orElse(NO_GOAL));
  }
}
