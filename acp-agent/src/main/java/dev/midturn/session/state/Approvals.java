package dev.midturn.session.state;

import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Tool;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Decision;
import dev.midturn.session.Event;
import dev.midturn.session.SessionConfig;
import dev.midturn.session.ToolRow;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides whether a call may run: by the policy, by an earlier "always", or by asking. */
public final class Approvals {
  private record Grant(String tool, String scopeKey) {}

  private final Journal journal;
  private final @Nullable Duration timeout;
  private final Map<ToolCallId, CompletableFuture<Decision>> questions = new ConcurrentHashMap<>();
  private final Set<Grant> grants = ConcurrentHashMap.newKeySet();
  private volatile ApprovalPolicy policy;

  Approvals(Journal journal, SessionConfig config) {
    this.journal = journal;
    this.timeout = config.permissionTimeout();
    this.policy = config.approval();
  }

  public ApprovalPolicy policy() {
    return policy;
  }

  /** Whoever changes the policy expects it to hold, so earlier grants go. */
  public void setPolicy(ApprovalPolicy chosen) {
    policy = chosen;
    grants.clear();
  }

  /** Returns why the call must not run, or nothing if it may. */
  public Optional<String> objection(
      ToolRow row, Tool.Effect effect, Tool.Action action, AbortSignal abort) {
    ApprovalPolicy current = policy;
    boolean free =
        effect == Tool.Effect.READ
            || (effect == Tool.Effect.EDIT && current == ApprovalPolicy.EDITS);
    if (current == ApprovalPolicy.ALL || (free && !action.exposesSecrets())) {
      return Optional.empty();
    } else if (current == ApprovalPolicy.NONE) {
      return Optional.of(
          free
              ? "Denied: this may hold secrets, which the approval policy keeps from you."
              : "Denied: the approval policy allows reading only.");
    }
    Grant grant = new Grant(row.name(), action.scopeKey());
    Decision decision =
        grants.contains(grant) ? Decision.ALLOW_ONCE : ask(row, action.scope(), abort);
    if (decision == Decision.ALLOW_ALWAYS) {
      grants.add(grant);
    }
    return decision == Decision.DENY
        ? Optional.of("Denied: the user did not allow this. Do not try to do it another way.")
        : Optional.empty();
  }

  public boolean isOpen(ToolCallId id) {
    return questions.containsKey(id);
  }

  public boolean answer(ToolCallId id, Decision decision) {
    CompletableFuture<Decision> question = questions.remove(id);
    return question != null && question.complete(decision);
  }

  private Decision ask(ToolRow row, String scope, AbortSignal abort) {
    CompletableFuture<Decision> question = new CompletableFuture<>();
    questions.put(row.id(), question);
    Decision decision;
    try (AbortSignal.Registration withdrawal =
        abort.onRaise(() -> answer(row.id(), Decision.DENY))) {
      abort.check();
      journal.append(new Event.PermissionAsked(row, scope));
      if (timeout != null) {
        question.completeOnTimeout(null, timeout.toMillis(), TimeUnit.MILLISECONDS);
      }
      decision = question.join();
    } finally {
      questions.remove(row.id());
    }
    boolean timedOut = decision == null;
    boolean allowed = !timedOut && decision != Decision.DENY && !abort.isRaised();
    journal.append(new Event.PermissionSettled(row.id(), allowed, timedOut));
    abort.check();
    return allowed ? decision : Decision.DENY;
  }
}
