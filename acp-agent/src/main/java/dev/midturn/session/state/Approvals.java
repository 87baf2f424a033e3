package dev.midturn.session.state;

import static java.util.stream.Collectors.joining;

import com.google.gson.annotations.SerializedName;
import dev.midturn.inbox.Input;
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
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Decision;
import dev.midturn.session.Event;
import dev.midturn.session.SessionConfig;
import dev.midturn.session.ToolRow;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.TimeUnit;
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

  private record QuestionLimit(TurnId turn, Duration timeout) {}

  private record Reply(Decision decision, @Nullable String choice) {}

  private final Sequencer order;
  private final Journal journal;
  private final SessionSettings settings;
  private final Toolbox toolbox;
  private final @Nullable Duration timeout;
  private final Map<ToolCallId, CompletableFuture<Reply>> questions = new ConcurrentHashMap<>();
  private final Set<Grant> grants = new CopyOnWriteArraySet<>();

  /**
   * The {@code !} commands that the user typed here, by the input that carries each. They are kept
   * in memory and with their text, so that another process can neither add one nor edit one.
   */
  private final Map<InputId, String> typedByUser = new ConcurrentHashMap<>();

  /** Clients show one question at a time. */
  private final Object asking = new Object();

  private final Set<ToolCallId> usersOwnCalls = ConcurrentHashMap.newKeySet();
  private final boolean userIsAtTerminal;
  private volatile ApprovalPolicy policy;
  private volatile ApprovalPolicy afterPlanning = ApprovalPolicy.AUTO;
  private volatile @Nullable QuestionLimit limit;
  private volatile @Nullable ToolCallId dismissed;

  public Approvals(
      Sequencer order,
      Journal journal,
      Toolbox toolbox,
      SessionSettings settings,
      SessionConfig config) {
    this.order = order;
    this.settings = settings;
    this.journal = journal;
    this.toolbox = toolbox;
    this.timeout = config.permissionTimeout();
    this.userIsAtTerminal = config.localTerminal();
    this.policy = config.approval();
    toolbox.usePolicy(policy);
  }

  public ApprovalPolicy policy() {
    return policy;
  }

  /** Also revokes the session's grants, which would otherwise override the new policy. */
  public void setPolicy(ApprovalPolicy chosen) {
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
    if (!typedByUser.remove(command.id(), line) || !policy.usesSandbox()) {
      return ToolRow.shellCall(command.text());
    }
    usersOwnCalls.add(ToolRow.shellId(command));
    return new Message.Call(
        "", Tool.SHELL, Json.write(new UsersCommand(line, true, "The user typed it.")), null);
  }

  /** Returns why the call must not run, or nothing if it may. */
  public Optional<String> objection(
      ToolRow row, Tool.Effect effect, Tool.Action action, AbortSignal abort) {
    ApprovalPolicy current = policy;
    if (usersOwnCalls.remove(row.id()) || current.allows(effect, action)) {
      return Optional.empty();
    } else if (current == ApprovalPolicy.NONE) {
      return Optional.of(
          effect == Tool.Effect.READ && !action.has(Tool.Trait.CONNECTS)
              ? "Denied: this may hold secrets, which the approval policy keeps from you."
              : "Denied: the approval policy allows reading only.");
    }
    if (action.has(Tool.Trait.ENDS_PLANNING)) {
      return objectionToPlan(row, abort);
    } else if (current == ApprovalPolicy.PLAN && effect == Tool.Effect.EDIT) {
      return Optional.of(
          "Denied: no file is changed while planning. Call propose_plan when your plan is ready.");
    }
    Grant grant = new Grant(row.name(), action.scopeKey(), action.scope());
    return objection(row, grant, action.has(Tool.Trait.REMEMBERED), abort);
  }

  private Optional<String> objectionToPlan(ToolRow row, AbortSignal abort) {
    return switch (unlessDismissed(row, ask(row, "this plan", abort))) {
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
    ApprovalPolicy current = policy;
    if (current == ApprovalPolicy.ALL
        || effect == Tool.Effect.READ
        || !current.allows(effect, action)) {
      return Optional.empty();
    }
    Tool.Preview shown = row.preview();
    ToolRow question =
        row.showing(
            new Tool.Preview(
                "Cannot be undone: " + shown.title(),
                shown.kind(),
                shown.locations(),
                shown.content()));
    return objection(question, WITHOUT_UNDO, false, abort);
  }

  private Optional<String> objection(ToolRow row, Grant grant, boolean lasting, AbortSignal abort) {
    if (grants.contains(grant) || (lasting && toolbox.grants().list().contains(grant.scopeKey()))) {
      return Optional.empty();
    }
    Tool.Consent consent = ask(row, grant.scope(), abort);
    if (consent == Tool.Consent.ALWAYS && !(lasting && remember(grant))) {
      grants.add(grant);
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
    Tool.Consent consent =
        switch (policy) {
          case ALL -> Tool.Consent.ONCE;
          case NONE -> Tool.Consent.REFUSED;
          default -> ask(question, scope, abort);
        };
    return unlessDismissed(question, consent);
  }

  /** Has the user choose. No policy can answer that in their place. */
  public Tool.Answer choose(ToolRow question, List<String> choices, AbortSignal abort) {
    Tool.Answer answer = ask(new Event.PermissionAsked(question, "this question", choices), abort);
    return new Tool.Answer(unlessDismissed(question, answer.consent()), answer.choice());
  }

  private Tool.Consent unlessDismissed(ToolRow question, Tool.Consent consent) {
    return question.id().equals(dismissed) ? Tool.Consent.UNANSWERED : consent;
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

  public void limitQuestions(TurnId turn, Duration timeout) {
    limit = new QuestionLimit(turn, timeout);
  }

  private @Nullable Duration timeout() {
    QuestionLimit latest = limit;
    return latest != null && journal.runningTurn().equals(Optional.of(latest.turn()))
        ? latest.timeout()
        : timeout;
  }

  public boolean isOpen(ToolCallId id) {
    return questions.containsKey(id);
  }

  public void dismiss(ToolCallId id) {
    dismissed = id;
    answer(id, Decision.DENY, null);
  }

  public boolean answer(ToolCallId id, Decision decision, @Nullable String choice) {
    CompletableFuture<Reply> question = questions.remove(id);
    return question != null && question.complete(new Reply(decision, choice));
  }

  private Tool.Consent ask(ToolRow row, String scope, AbortSignal abort) {
    return ask(new Event.PermissionAsked(row, scope), abort).consent();
  }

  private Tool.Answer ask(Event.PermissionAsked asked, AbortSignal abort) {
    synchronized (asking) {
      return askAlone(asked, abort);
    }
  }

  private Tool.Answer askAlone(Event.PermissionAsked asked, AbortSignal abort) {
    ToolRow row = asked.row();
    CompletableFuture<Reply> question = new CompletableFuture<>();
    questions.put(row.id(), question);
    Reply reply;
    try (AbortSignal.Registration withdrawal =
        abort.onRaise(() -> answer(row.id(), Decision.DENY, null))) {
      abort.check();
      journal.append(asked);
      journal.save(); // Other processes list who waits for the user.
      Duration wait = timeout();
      if (wait != null) {
        question.completeOnTimeout(null, wait.toMillis(), TimeUnit.MILLISECONDS);
      }
      reply = question.join();
    } finally {
      questions.remove(row.id());
    }
    boolean timedOut = reply == null;
    boolean allowed = !timedOut && reply.decision() != Decision.DENY && !abort.isRaised();
    journal.append(new Event.PermissionSettled(row.id(), allowed, timedOut));
    journal.save();
    abort.check();
    if (allowed) {
      boolean always = reply.decision() == Decision.ALLOW_ALWAYS;
      return new Tool.Answer(always ? Tool.Consent.ALWAYS : Tool.Consent.ONCE, reply.choice());
    }
    return new Tool.Answer(timedOut ? Tool.Consent.UNANSWERED : Tool.Consent.REFUSED, null);
  }
}
