package dev.midturn.front.server.zcoder;

import static java.util.Objects.requireNonNull;

import dev.midturn.front.server.HttpFailure;
import dev.midturn.front.server.Recent;
import dev.midturn.front.shared.zcoder.ZcoderEvent;
import dev.midturn.journal.Cursor;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Answers {@code GET /v1/events}: finds the turn that a poll means, and waits for its next event.
 */
final class TurnPolls {
  private record Key(SessionId session, TurnId turn) {}

  private final Recent<Key, TurnEvents> turns = new Recent<>(1_024);

  ZcoderEvent ofTurn(Session session, TurnId turn, long after, Duration timeout)
      throws InterruptedException {
    TurnEvents events =
        named(session, turn)
            .orElseThrow(
                () ->
                    new HttpFailure(
                        404, "unknown_turn", "The server has no events of turn " + turn));
    return poll(session, () -> Optional.of(events), after, timeout);
  }

  ZcoderEvent ofPrompt(Session session, String promptId, long after, Duration timeout)
      throws InterruptedException {
    return poll(
        session,
        () -> last(session, it -> promptId.equals(it.tags().get(TurnEvents.PROMPT_ID))),
        after,
        timeout);
  }

  /** The events of the running turn, or else of the last prompt. */
  ZcoderEvent ofCurrent(Session session, long after, Duration timeout) throws InterruptedException {
    return poll(
        session,
        () ->
            session
                .unansweredTurn()
                .map(turn -> named(session, turn))
                .orElseGet(() -> last(session, any -> true)),
        after,
        timeout);
  }

  private static ZcoderEvent poll(
      Session session, Supplier<Optional<TurnEvents>> choice, long after, Duration timeout)
      throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (true) {
      long seen = session.lastSeq();
      Optional<TurnEvents> turn = choice.get();
      Optional<ZcoderEvent> event =
          turn.isEmpty() ? Optional.empty() : turn.get().next(session, after, deadline);
      if (event.isPresent() || !awaitNews(session, seen, deadline)) {
        return event.orElseGet(ZcoderEvent.None::new);
      }
    }
  }

  /** Waits for any new event, because the turn that a poll means may not have begun yet. */
  private static boolean awaitNews(Session session, long seen, long deadline)
      throws InterruptedException {
    long left = deadline - System.nanoTime();
    try (Cursor news = session.read(seen, Cursor.Reader.LOCAL)) {
      return left > 0 && news.await(Duration.ofNanos(left));
    }
  }

  private Optional<TurnEvents> named(Session session, TurnId turn) {
    return turns
        .get(new Key(session.id(), turn))
        .or(() -> last(session, it -> it.turnId().equals(turn)));
  }

  private Optional<TurnEvents> last(Session session, Predicate<Event.PromptTaken> wanted) {
    return session
        .findLast(Event.PromptTaken.class, wanted)
        .map(
            taken -> {
              Key key = new Key(session.id(), requireNonNull(taken.turnId()));
              return turns.get(key).orElseGet(() -> turns.put(key, new TurnEvents(taken)));
            });
  }
}
