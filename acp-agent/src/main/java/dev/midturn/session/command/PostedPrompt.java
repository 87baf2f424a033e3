package dev.midturn.session.command;

import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.KeyedPrompt;
import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import dev.midturn.session.Posting;
import dev.midturn.session.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A posted prompt that is not in the conversation yet, and all who wait for it. */
final class PostedPrompt {
  private static final Outcome CANCELLED = Outcome.of(EndReason.ABORTED_STREAMING);

  private final @Nullable String key;
  private final CompletableFuture<Posting.Fate> inserted = new CompletableFuture<>();
  private final CompletableFuture<Outcome> ended = new CompletableFuture<>();

  /** The senders who get the prompt back if its turn stops. One that leaves cancels its future. */
  private final List<CompletableFuture<Posting.Fate>> waiters = new ArrayList<>();

  private @Nullable Turn queuedIn;
  private boolean hasOpenedTurn;
  private KeyedPrompt sent;

  PostedPrompt(@Nullable String key, KeyedPrompt sent) {
    this.key = key;
    this.sent = sent;
  }

  @Nullable String key() {
    return key;
  }

  KeyedPrompt sent() {
    return sent;
  }

  /** The prompt has opened {@code turn}, so it ends as that does. */
  void opened(Turn turn) {
    sent = openingOf(turn.id());
    hasOpenedTurn = true;
    endWith(turn.outcome());
  }

  /** The prompt is input of {@code turn}, which may still stop without taking it. */
  void queuedIn(Turn turn) {
    queuedIn = turn;
  }

  void endWith(CompletableFuture<Outcome> outcome) {
    outcome.thenAccept(ended::complete);
  }

  KeyedPrompt openingOf(TurnId turn) {
    return new KeyedPrompt(sent.content(), sent.after(), sent.input(), turn);
  }

  /** The id of its message, if {@code event} is the one that puts it into the conversation. */
  Optional<MessageId> insertedBy(Event event) {
    boolean ofItsTurn = sent.turn() != null && sent.turn().equals(event.turnId());
    if (event.body() instanceof Event.UserMessage message
        && (message.inputId() == null ? ofItsTurn : message.inputId().equals(sent.input()))) {
      return Optional.of(message.messageId());
    }
    return ofItsTurn && event.body() instanceof Event.PromptTaken taken && taken.command() != null
        ? Optional.of(taken.commandId())
        : Optional.empty();
  }

  /** A handle for a sender who wants the prompt parked if its turn stops. */
  Posting handle(Runnable withdrawal) {
    return new Posting(inserted.copy(), ended.copy(), withdrawal);
  }

  /** A handle for a sender who wants the prompt back if its turn stops. */
  Posting await(Runnable withdrawal) {
    Posting posting = handle(withdrawal);
    waiters.add(posting.inserted());
    return posting;
  }

  boolean isAwaited() {
    return waiters.stream().anyMatch(waiter -> !waiter.isDone());
  }

  void insert(MessageId message) {
    inserted.complete(new Posting.Inserted(message));
    if (queuedIn != null) {
      endWith(queuedIn.outcome());
    }
  }

  /** It was taken out of the queue while its turn goes on, so it ends now. */
  void drop(Posting.NotInserted fate) {
    inserted.complete(fate);
    if (!hasOpenedTurn) {
      ended.complete(CANCELLED);
    }
  }

  /** Its turn has stopped without it, so it ends after that turn's last event. */
  void leaveBehind(Posting.NotInserted fate) {
    if (queuedIn == null) {
      drop(fate);
    } else {
      inserted.complete(fate);
      endWith(queuedIn.outcome().thenApply(outcome -> CANCELLED));
    }
  }

  void refuse(Refusal refusal) {
    inserted.completeExceptionally(refusal);
    ended.complete(CANCELLED);
  }
}
