package dev.midturn.session.goal;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.history.Entry;
import dev.midturn.history.Goal;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.EndReason;
import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Arguments;
import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.session.state.History;
import dev.midturn.session.state.Sequencer;
import dev.midturn.session.state.SessionSettings;
import dev.midturn.session.turn.Meter;
import dev.midturn.session.turn.Pursuit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A turn's part in a goal: the task does not end until the model calls {@code finish} and a
 * verifier agrees. In a turn with no goal it changes nothing.
 */
public final class GoalPursuit implements Pursuit {
  private static final int MAX_REJECTIONS = 3;
  private static final int MAX_REMINDERS = 3;

  private static final Tool.Spec FINISH =
      new Tool.Spec(
          "finish",
          "Ends work on the goal. Call it alone, with status complete and the evidence, or with status blocked and what is in the way.",
          """
      {"type":"object","properties":{"status":{"type":"string","enum":["complete","blocked"]},\
      "summary":{"type":"string"}},"required":["status","summary"]}""",
          Tool.Effect.READ);

  private record Claim(Status status, @Nullable String summary) {
    enum Status {
      COMPLETE,
      BLOCKED
    }
  }

  private final Sequencer order;
  private final Journal journal;
  private final History history;
  private final Delivery delivery;
  private final SessionSettings settings;
  private final Verifier verifier;

  /** Whether the task in progress is the goal's. Follow-ups after it are ordinary tasks. */
  private boolean pursuing;

  private boolean blocked;
  private int reminders;

  public GoalPursuit(
      Sequencer order,
      Journal journal,
      History history,
      Delivery delivery,
      SessionSettings settings,
      Verifier verifier) {
    this.verifier = verifier;
    this.order = order;
    this.journal = journal;
    this.history = history;
    this.delivery = delivery;
    this.settings = settings;
  }

  public void begin() {
    settings.goal().ifPresent(goal -> settings.setGoal(goal.in(Goal.State.ACTIVE)));
    pursuing = true;
  }

  public static Entry briefing(Goal goal) {
    return new Entry.Note(
        """
        The user has set you this goal:

        %s

        Work until it is met. Then call finish, alone, with status complete; a verifier will check \
        the result. If you cannot get there, call finish with status blocked."""
            .formatted(goal.objective()));
  }

  /** {@code finish} among other calls would be verified before they had all run. */
  public static Message.Call vet(Message.Call call, Message.Assistant response) {
    return call.name().equals(FINISH.name()) && response.calls().size() > 1
        ? call.withDefect("finish must be the only call of its response.")
        : call;
  }

  @Override
  public List<Tool> equip(List<Tool> tools) {
    return pursuing ? Stream.concat(tools.stream(), Stream.of(new Finish())).toList() : tools;
  }

  public void pause() {
    settings.suspendGoal(Goal.State.PAUSED);
  }

  /** Tells the user which budget has stopped the turn, and with it any goal. */
  public void stopForBudget(Meter.Spent spent) {
    settings.suspendGoal(Goal.State.BUDGET_LIMITED);
    journal.notice(spent.notice());
  }

  @Override
  public boolean goesOn(Message.Assistant response) {
    boolean called = !response.calls().isEmpty();
    if (pursued().isEmpty()) {
      boolean justEnded =
          pursuing && response.calls().stream().anyMatch(call -> call.name().equals(FINISH.name()));
      pursuing = false;
      return called && !justEnded;
    }
    reminders = called ? 0 : reminders + 1;
    if (reminders > MAX_REMINDERS) {
      pursuing = false;
      block("the model stopped without calling finish");
      return false;
    } else if (!called && !delivery.hasDeliverableSteer()) {
      history.append(new Entry.Note("The goal is still open. Go on with it, or call finish."));
    }
    return true;
  }

  public EndReason ending() {
    return blocked ? EndReason.GOAL_BLOCKED : EndReason.COMPLETED;
  }

  private Optional<Goal> pursued() {
    return settings.goal().filter(Goal::isPursued);
  }

  private Tool.Output finish(Claim claim, AbortSignal abort) throws ToolException {
    Goal goal =
        pursued()
            .orElseThrow(() -> new ToolException("No goal is being pursued; answer in words."));
    String summary = requireNonNullElse(claim.summary(), "");
    if (claim.status() == Claim.Status.BLOCKED) {
      return block(summary);
    } else if (!verifier.children().atWork().isEmpty()) {
      throw new ToolException("Agents of yours are still working. Wait for them, or stop them.");
    }
    settings.setGoal(goal.in(Goal.State.VERIFYING));
    Verifier.Verdict verdict = verifier.verify(goal, abort);
    return order.call(
        () -> {
          abort.check();
          return judge(pursued().orElseThrow(), verdict, summary);
        });
  }

  private Tool.Output judge(Goal goal, Verifier.Verdict verdict, String summary) {
    boolean steered = delivery.hasDeliverableSteer();
    if (steered || verdict instanceof Verifier.Verdict.OutOfBudget) { // D9
      settings.setGoal(goal.in(Goal.State.ACTIVE));
      return Tool.Output.of(
          steered
              ? "No verdict: the user has sent a new message. Take it into account, then call finish again."
              : "No verdict: the budget ran out.");
    } else if (verdict instanceof Verifier.Verdict.Failed failed) {
      return block("it could not be verified: " + failed.reason());
    } else if (verdict instanceof Verifier.Verdict.Rejected rejected) {
      settings.setGoal(goal.rejected());
      return goal.rejections() + 1 >= MAX_REJECTIONS
          ? block("the verifier rejected it " + MAX_REJECTIONS + " times. " + rejected.feedback())
          : Tool.Output.failure("The verifier rejected this. " + rejected.feedback());
    }
    settings.setGoal(goal.in(Goal.State.COMPLETE));
    journal.notice("The goal is complete and verified.\n\n" + summary);
    return Tool.Output.of("The verifier accepted this. The goal is complete.");
  }

  @CanIgnoreReturnValue
  private Tool.Output block(String why) {
    blocked = true;
    settings.suspendGoal(Goal.State.BLOCKED);
    journal.notice("The goal is blocked: " + why + "\n\n`/goal resume` tries again.");
    return Tool.Output.failure("The goal is blocked: " + why);
  }

  private final class Finish implements Tool {
    @Override
    public Spec spec() {
      return FINISH;
    }

    @Override
    public Action prepare(String arguments, AbortSignal abort) throws ToolException {
      Claim claim = Arguments.read(arguments, Claim.class);
      String title =
          claim.status() == Claim.Status.COMPLETE ? "Verify the goal" : "Give up the goal";
      return new Action(
          Preview.titled(title, ToolKind.THINK), title, "", context -> finish(claim, abort));
    }
  }
}
