package dev.midturn.session.state;

import com.google.gson.annotations.SerializedName;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Typed;
import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import dev.midturn.port.Toolbox;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.ToolCallId;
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
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides whether a call may run: by the policy, by an earlier "always", or by asking. */
public final class Approvals {
  /** An "always" that lasts for the session. {@code scope} is how its question put it. */
  public record Grant(String tool, String scopeKey, String scope) {}

  private record UsersCommand(String command, @SerializedName("outside_sandbox") boolean outside) {}

  private final Journal journal;
  private final Toolbox toolbox;
  private final @Nullable Duration timeout;
  private final Map<ToolCallId, CompletableFuture<Decision>> questions = new ConcurrentHashMap<>();
  private final Set<Grant> grants = new CopyOnWriteArraySet<>();

  /** Kept by their text and in memory, so that no other process can make a command the user's. */
  private final Queue<String> typedByUser = new ConcurrentLinkedQueue<>();

  private final Set<ToolCallId> usersOwnCalls = ConcurrentHashMap.newKeySet();
  private final boolean userIsAtTerminal;
  private volatile ApprovalPolicy policy;

  Approvals(Journal journal, Toolbox toolbox, SessionConfig config) {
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

  /** Whoever changes the policy expects it to hold, so the session's grants go. */
  public void setPolicy(ApprovalPolicy chosen) {
    policy = chosen;
    grants.clear();
    toolbox.usePolicy(chosen);
  }

  public List<Grant> grants() {
    return List.copyOf(grants);
  }

  public void revoke(Grant grant) {
    grants.remove(grant);
  }

  /** Takes note of what was sent through this process's own front. */
  public void sentFromHere(List<ContentBlock> content) {
    if (userIsAtTerminal && Typed.read(content) instanceof Typed.Shell shell) {
      typedByUser.add(shell.command());
    }
  }

  /**
   * The call that runs a {@code !} command. Under {@code auto}, one that the user typed in the
   * local terminal leaves the sandbox and asks nothing.
   */
  public Message.Call callFor(Input command) {
    String line = command.text().substring(1);
    if (!typedByUser.remove(line) || policy != ApprovalPolicy.AUTO) {
      return ToolRow.shellCall(command.text());
    }
    usersOwnCalls.add(ToolRow.shellId(command));
    return new Message.Call("", Tool.SHELL, Json.write(new UsersCommand(line, true)), null);
  }

  /** Returns why the call must not run, or nothing if it may. */
  public Optional<String> objection(
      ToolRow row, Tool.Effect effect, Tool.Action action, AbortSignal abort) {
    ApprovalPolicy current = policy;
    if (usersOwnCalls.remove(row.id()) || current.allows(effect, action)) {
      return Optional.empty();
    } else if (current == ApprovalPolicy.NONE) {
      return Optional.of(
          effect == Tool.Effect.READ
              ? "Denied: this may hold secrets, which the approval policy keeps from you."
              : "Denied: the approval policy allows reading only.");
    }
    Grant grant = new Grant(row.name(), action.scopeKey(), action.scope());
    boolean lasting = action.has(Tool.Trait.REMEMBERED);
    if (grants.contains(grant) || (lasting && toolbox.grants().list().contains(grant.scopeKey()))) {
      return Optional.empty();
    }
    Decision decision = ask(row, action.scope(), abort);
    if (decision == Decision.ALLOW_ALWAYS && !(lasting && remember(grant))) {
      grants.add(grant);
    }
    return decision == Decision.DENY
        ? Optional.of("Denied: the user did not allow this. Do not try to do it another way.")
        : Optional.empty();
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
