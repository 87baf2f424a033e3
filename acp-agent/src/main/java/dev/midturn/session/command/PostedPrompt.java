package dev.midturn.session.command;

import dev.midturn.inbox.KeyedPrompt;
import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Posting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A posted prompt that is not in the conversation yet, and all who wait for it. */
final class PostedPrompt {
  private final @Nullable String key;
  private final List<CompletableFuture<Posting.Fate>> waiters = new ArrayList<>();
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

  void opened(TurnId turn) {
    sent = openingOf(turn);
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

  CompletableFuture<Posting.Fate> await() {
    CompletableFuture<Posting.Fate> fate = new CompletableFuture<>();
    waiters.add(fate);
    return fate;
  }

  boolean isAwaited() {
    return waiters.stream().anyMatch(waiter -> !waiter.isDone());
  }

  void settle(Posting.Fate fate) {
    waiters.forEach(waiter -> waiter.complete(fate));
  }

  void refuse(Refusal refusal) {
    waiters.forEach(waiter -> waiter.completeExceptionally(refusal));
  }
}
