package dev.midturn.session.state;

import static java.util.stream.Collectors.joining;

import com.google.gson.annotations.SerializedName;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Typed;
import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Jobs;
import dev.midturn.port.Markdown;
import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import dev.midturn.port.Toolbox;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Event;
import dev.midturn.session.SessionConfig;
import dev.midturn.session.ToolRow;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/** Decides whether a call may run: by the policy, by an earlier "always", or by asking. */
public final class Approvals {
  /** An "always" that lasts for the session. {@code scope} is how its question put it. */
  public record Grant(String tool, String scopeKey, String scope) {}

  private record UsersCommand(
      String command, @SerializedName("outside_sandbox") boolean outside, String reason) {}

  private static final int JOB_LENGTH = 60;
  private static final Grant WITHOUT_UNDO =
      new Grant("any tool", "without undo", "changes that cannot be undone");

  private final Sequencer order;
  private final Journal journal;
  private final SessionSettings settings;
  private final Toolbox toolbox;
  private final UserQuestions questions;

  /** A tree of agents has one policy and one set of grants, which are its root's (C1). */
  private final Approvals root;

  private final Set<Grant> grants;

  /**
   * The {@code !} commands that the user typed here, by the input that carries each. They are kept
   * in memory and with their text, so that another process can neither add one nor edit one.
   */
  private final Map<InputId, String> typedByUser = new ConcurrentHashMap<>();

  private final Set<ToolCallId> usersOwnCalls = ConcurrentHashMap.newKeySet();
  private final boolean userIsAtTerminal;
  private volatile ApprovalPolicy policy;
  private volatile ApprovalPolicy afterPlanning = ApprovalPolicy.AUTO;

  /** A child's approvals follow those of its {@code parent}. */
  public Approvals(
      Sequencer order,
      Journal journal,
      Toolbox toolbox,
      SessionSettings settings,
      SessionConfig config,
      UserQuestions questions,
      @Nullable Approvals parent) {
    this.order = order;
    this.settings = settings;
    this.journal = journal;
    this.toolbox = toolbox;
    this.questions = questions;
    this.userIsAtTerminal = config.localTerminal();
    this.policy = config.approval();
    this.root = parent == null ? this : parent.root;
    this.grants = parent == null ? new CopyOnWriteArraySet<>() : parent.grants;
    if (parent == null) {
      toolbox.usePolicy(policy);
    }
  }

  public ApprovalPolicy policy() {
    return root.policy;
  }

  /** Whether a call may change files, be it after a question. */
  public boolean allowsChanges() {
    return policy() != ApprovalPolicy.NONE && policy() != ApprovalPolicy.PLAN;
  }

  /** Also revokes the session's grants, which would otherwise override the new policy. */
  public void setPolicy(ApprovalPolicy chosen) {
    if (!root.equals(this)) {
      throw Refusal.invalid("A child agent has the policy of its root");
    }
    order.run(
        () -> {
          if (policy != ApprovalPolicy.PLAN) {
            // No plan could be carried out under the policy none.
            afterPlanning = policy == ApprovalPolicy.NONE ? ApprovalPolicy.ASK : policy;
          }
          policy = chosen;
          grants.clear();
          toolbox.usePolicy(chosen);
          journal.append(new Event.OptionsChanged(settings.options(chosen)));
          if (chosen == ApprovalPolicy.PLAN) {
            warnOfJobs();
          }
        });
  }

  /**
   * A sandbox's rules are fixed when its command starts, and stopping a job is the user's choice.
   */
  private void warnOfJobs() {
    String running =
        toolbox.jobs().list().stream()
            .filter(Jobs.Job::running)
            .map(job -> job.id() + "  " + Excerpt.firstLine(job.command(), JOB_LENGTH))
            .collect(joining("\n"));
    if (!running.isEmpty()) {
      journal.notice(
          "These were started before planning, and can still change files. `/jobs stop all` stops them.\n"
              + Markdown.fenced(running));
    }
  }

  /** Goes back to the policy from before planning, unless the user has chosen another. */
  public void endPlanning() {
    order.run(
        () -> {
          if (policy == ApprovalPolicy.PLAN) {
            setPolicy(afterPlanning);
          }
        });
  }

  public List<Grant> grants() {
    return List.copyOf(grants);
  }

  public void revoke(Grant grant) {
    grants.remove(grant);
  }

  /** Notes that this process's own front gave {@code input} its {@code content}. */
  public void sentFromHere(InputId input, List<ContentBlock> content) {
    if (userIsAtTerminal && Typed.read(content) instanceof Typed.Shell shell) {
      typedByUser.put(input, shell.command());
    }
  }

  /**
   * The call that runs a {@code !} command. Under {@code auto} and {@code plan}, one that the user
   * typed in the local terminal leaves the sandbox and asks nothing.
   */
  public Message.Call callFor(Input command) {
    String line = command.text().substring(1);
    if (!typedByUser.remove(command.id(), line) || !policy().usesSandbox()) {
      return ToolRow.shellCall(command.text());
    }
    usersOwnCalls.add(ToolRow.shellId(command));
    return new Message.Call(
        "", Tool.SHELL, Json.write(new UsersCommand(line, true, "The user typed it.")), null);
  }

  /** Returns why the call must not run, or nothing if it may. */
  public Optional<String> objection(
      ToolRow row,
      Tool.Effect effect,
      Tool.Action action,
      Runnable beforeAsking,
      AbortSignal abort) {
    ApprovalPolicy current = policy();
    if (usersOwnCalls.remove(row.id()) || current.allows(effect, action)) {
      return Optional.empty();
    } else if (current == ApprovalPolicy.NONE) {
      return Optional.of(
          effect == Tool.Effect.READ && !action.has(Tool.Trait.CONNECTS)
              ? "Denied: this may hold secrets, which the approval policy keeps from you."
              : "Denied: the approval policy allows reading only.");
    }
    if (action.has(Tool.Trait.ENDS_PLANNING)) {
      beforeAsking.run();
      return objectionToPlan(row, abort);
    } else if (current == ApprovalPolicy.PLAN && effect == Tool.Effect.EDIT) {
      return Optional.of(
          "Denied: no file is changed while planning. Call propose_plan when your plan is ready.");
    }
    Grant grant = new Grant(row.name(), action.scopeKey(), action.scope());
    return objection(row, grant, action.has(Tool.Trait.REMEMBERED), beforeAsking, abort);
  }

  private Optional<String> objectionToPlan(ToolRow row, AbortSignal abort) {
    return switch (ask(new Event.PermissionAsked(row, "this plan"), abort).unlessDismissed()) {
      case ONCE, ALWAYS -> {
        endPlanning();
        yield Optional.empty();
      }
      case REFUSED ->
          Optional.of("The user wants to keep planning. Ask what should change, and stop there.");
      case UNANSWERED ->
          Optional.of("Nobody answered, so planning goes on. Give the plan as your final answer.");
    };
  }

  /** Asks about a call that the policy would let run only because it could be taken back. */
  public Optional<String> objectionToLoss(
      ToolRow row, Tool.Effect effect, Tool.Action action, AbortSignal abort) {
    ApprovalPolicy current = policy();
    if (current == ApprovalPolicy.ALL
        || effect == Tool.Effect.READ
        || !current.allows(effect, action)) {
      return Optional.empty();
    }
    ToolRow question = row.showing(row.preview().prefixed("Cannot be undone: "));
    return objection(question, WITHOUT_UNDO, false, () -> {}, abort);
  }

  private Optional<String> objection(
      ToolRow row, Grant grant, boolean lasting, Runnable beforeAsking, AbortSignal abort) {
    if (isGranted(grant, lasting)) {
      return Optional.empty();
    }
    beforeAsking.run();
    Tool.Consent consent;
    try (AbortSignal.Registration floor = questions.takeFloor(abort)) {
      if (isGranted(grant, lasting)) {
        return Optional.empty(); // The answer to another agent's question covers this call too.
      }
      consent = questions.ask(new Event.PermissionAsked(row, grant.scope()), abort).consent();
      if (consent == Tool.Consent.ALWAYS && !(lasting && remember(grant))) {
        grants.add(grant);
      }
    }
    return switch (consent) {
      case ONCE, ALWAYS -> Optional.empty();
      case REFUSED ->
          Optional.of("Denied: the user did not allow this. Do not try to do it another way.");
      case UNANSWERED ->
          Optional.of(
              "Denied: the user did not answer in time. They have not refused it, so tell them what you need.");
    };
  }

  /** Answers a question that a running call asks: by the policy, or else by asking the user. */
  public Tool.Consent consent(ToolRow question, String scope, AbortSignal abort) {
    return switch (policy()) {
      case ALL -> Tool.Consent.ONCE;
      case NONE -> Tool.Consent.REFUSED;
      default -> ask(new Event.PermissionAsked(question, scope), abort).unlessDismissed();
    };
  }

  /** Has the user choose. No policy can answer that in their place. */
  public Tool.Answer choose(ToolRow question, List<String> choices, AbortSignal abort) {
    UserQuestions.Reply reply =
        ask(new Event.PermissionAsked(question, "this question", choices), abort);
    return new Tool.Answer(reply.unlessDismissed(), reply.choice());
  }

  private UserQuestions.Reply ask(Event.PermissionAsked question, AbortSignal abort) {
    try (AbortSignal.Registration floor = questions.takeFloor(abort)) {
      return questions.ask(question, abort);
    }
  }

  private boolean isGranted(Grant grant, boolean lasting) {
    return grants.contains(grant)
        || (lasting && toolbox.grants().list().contains(grant.scopeKey()));
  }

  private boolean remember(Grant grant) {
    try {
      toolbox.grants().add(grant.scopeKey());
      return true;
    } catch (IOException e) {
      journal.notice("That permission lasts only for this session, as it was not saved: " + e);
      return false;
    }
  }
}
