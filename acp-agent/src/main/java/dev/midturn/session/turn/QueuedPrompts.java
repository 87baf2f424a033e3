package dev.midturn.session.turn;

import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Input;
import dev.midturn.journal.Journal;
import dev.midturn.protocol.id.InputId;
import dev.midturn.session.Event;
import dev.midturn.session.Outcome;
import dev.midturn.session.Subscription;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The prompts that one turn took as input. Each is answered once (A6). */
final class QueuedPrompts {
  private static final Outcome CANCELLED = Outcome.of(EndReason.ABORTED_STREAMING);

  private final Map<InputId, CompletableFuture<Outcome>> unanswered = new LinkedHashMap<>();
  private final Set<InputId> consumed = new HashSet<>();
  private @Nullable Subscription subscription;

  CompletableFuture<Outcome> add(InputId id, Journal journal) {
    if (subscription == null) {
      subscription = journal.subscribe(this::observe);
    }
    return unanswered.computeIfAbsent(id, key -> new CompletableFuture<>());
  }

  void answer(Outcome ofTurn) {
    if (subscription != null) {
      subscription.close();
    }
    unanswered.forEach(
        (id, outcome) -> outcome.complete(consumed.contains(id) ? ofTurn : CANCELLED));
  }

  private void observe(Event event) {
    if (event.body() instanceof Event.UserMessage message && message.inputId() != null) {
      consumed.add(message.inputId());
    } else if (event.body() instanceof Event.InputChanged changed
        && changed.input().state() == Input.State.DISCARDED) {
      Optional.ofNullable(unanswered.remove(changed.input().id()))
          .ifPresent(outcome -> outcome.complete(CANCELLED));
    }
  }
}
