package dev.midturn.session.state;

import dev.midturn.inbox.Child;
import dev.midturn.journal.Journal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.AbortableLock;
import dev.midturn.port.Tool;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Decision;
import dev.midturn.session.Event;
import dev.midturn.session.ToolRow;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Puts a session's questions to the user, and waits for the answers. A child's question is asked in
 * its root too, so that every client of the root can answer it (C7).
 */
public final class UserQuestions {
  /**
   * How a question was settled.
   *
   * @param dismissed whether it was denied because nobody could be asked
   */
  record Reply(Tool.Consent consent, @Nullable String choice, boolean dismissed) {
    private static final Reply TIMED_OUT = new Reply(Tool.Consent.UNANSWERED, null, false);

    /** For a caller that tells the model apart a refusal and the lack of anybody to ask. */
    Tool.Consent unlessDismissed() {
      return dismissed ? Tool.Consent.UNANSWERED : consent;
    }

    private boolean allows() {
      return consent == Tool.Consent.ONCE || consent == Tool.Consent.ALWAYS;
    }
  }

  private record Limit(TurnId turn, Duration timeout) {}

  private final Journal journal;
  private final @Nullable Duration timeout;
  private final UserQuestions root;
  private final @Nullable Child child;
  private final Map<ToolCallId, CompletableFuture<Reply>> open = new ConcurrentHashMap<>();
  private final AbortableLock floor = new AbortableLock();
  private volatile @Nullable Limit limit;

  /** An unanswered question is denied after {@code timeout}, if there is one. */
  public UserQuestions(Journal journal, @Nullable Duration timeout) {
    this.journal = journal;
    this.timeout = timeout;
    this.root = this;
    this.child = null;
  }

  /** Those of a {@code child}, whose parent has the questions {@code above}. */
  public UserQuestions(Journal journal, UserQuestions above, Child child) {
    this.journal = journal;
    this.timeout = above.timeout;
    this.root = above.root;
    this.child = child;
  }

  /** Denies the questions of {@code turn} that nobody has answered after {@code timeout}. */
  public void limit(TurnId turn, Duration timeout) {
    limit = new Limit(turn, timeout);
  }

  public boolean isOpen(ToolCallId id) {
    return open.containsKey(id);
  }

  /** False if the question is no longer open. */
  public boolean answer(ToolCallId id, Decision decision, @Nullable String choice) {
    return settle(
        id,
        switch (decision) {
          case ALLOW_ONCE -> new Reply(Tool.Consent.ONCE, choice, false);
          case ALLOW_ALWAYS -> new Reply(Tool.Consent.ALWAYS, choice, false);
          case DENY -> new Reply(Tool.Consent.REFUSED, null, false);
        });
  }

  public void dismiss(ToolCallId id) {
    var unused = settle(id, new Reply(Tool.Consent.REFUSED, null, true));
  }

  /** Clients show one question at a time, so whoever asks holds this for the whole tree. */
  AbortSignal.Registration takeFloor(AbortSignal withdrawal) {
    return root.floor.acquire(withdrawal);
  }

  /** Raising {@code withdrawal} takes the question back, and throws. */
  Reply ask(Event.PermissionAsked question, AbortSignal withdrawal) {
    withdrawal.check();
    if (question.choices() != null && root.turnLimit().isPresent()) {
      // Only zcoder's and tansr's routes limit a turn, and their answers cannot carry a choice.
      return new Reply(Tool.Consent.REFUSED, null, false);
    }
    CompletableFuture<Reply> pending = new CompletableFuture<>();
    Event.PermissionAsked inRoot = child == null ? null : named(question, child);
    post(question, pending);
    Optional.ofNullable(inRoot).ifPresent(copy -> root.post(copy, pending));
    root.timeout()
        .ifPresent(
            wait ->
                pending.completeOnTimeout(Reply.TIMED_OUT, wait.toMillis(), TimeUnit.MILLISECONDS));
    Reply reply;
    try (AbortSignal.Registration onAbort =
        withdrawal.onRaise(() -> pending.complete(new Reply(Tool.Consent.REFUSED, null, false)))) {
      reply = pending.join();
    }
    boolean allowed = reply.allows() && !withdrawal.isRaised();
    boolean timedOut = reply.equals(Reply.TIMED_OUT);
    close(question, allowed, timedOut);
    Optional.ofNullable(inRoot).ifPresent(copy -> root.close(copy, allowed, timedOut));
    withdrawal.check();
    return reply;
  }

  private void post(Event.PermissionAsked question, CompletableFuture<Reply> pending) {
    open.put(question.row().id(), pending);
    journal.append(question);
    journal.save(); // Other processes list who waits for the user.
  }

  private void close(Event.PermissionAsked question, boolean allowed, boolean timedOut) {
    open.remove(question.row().id());
    journal.append(new Event.PermissionSettled(question.row().id(), allowed, timedOut));
    journal.save();
  }

  private boolean settle(ToolCallId id, Reply reply) {
    CompletableFuture<Reply> pending = open.remove(id);
    return pending != null && pending.complete(reply);
  }

  private Optional<Duration> timeout() {
    return turnLimit().or(() -> Optional.ofNullable(timeout));
  }

  private Optional<Duration> turnLimit() {
    return Optional.ofNullable(limit)
        .filter(latest -> journal.runningTurn().equals(Optional.of(latest.turn())))
        .map(Limit::timeout);
  }

  /** The question with the child's name in front, on a row that the root cannot have itself. */
  private static Event.PermissionAsked named(Event.PermissionAsked question, Child child) {
    ToolRow row = question.row();
    ToolRow copy =
        new ToolRow(
            new ToolCallId("agent_" + child.id() + "_" + row.id()),
            row.name(),
            row.arguments(),
            row.preview().prefixed("Agent “" + child.title() + "”: "));
    return new Event.PermissionAsked(copy, question.scope(), question.choices(), child.id());
  }
}
