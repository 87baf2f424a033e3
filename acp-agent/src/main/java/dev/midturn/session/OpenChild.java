package dev.midturn.session;

import static java.util.Objects.requireNonNull;

import dev.midturn.history.Entry;
import dev.midturn.history.Spending;
import dev.midturn.inbox.Child;
import dev.midturn.inbox.Submission;
import dev.midturn.session.child.Assignment;
import dev.midturn.session.child.ChildSession;
import dev.midturn.session.turn.TurnLoop;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A child's session, for its parent. */
record OpenChild(Session session, SessionParts parts, Child child, @Nullable Assignment assignment)
    implements ChildSession {
  @Override
  public CompletableFuture<Outcome> run(Consumer<Event> observer) {
    List<Entry> opening = requireNonNull(assignment).opening(child.parent());
    return session.inOrder(
        () -> {
          parts.journal.observe(observer);
          return parts
              .turns
              .start(
                  TurnLoop.Start.ANSWER,
                  Map.of(),
                  null,
                  (tables, turn) -> parts.delivery.openBelow(child.parent(), tables, turn, opening))
              .outcome();
        });
  }

  @Override
  public void submit(Submission submission) {
    var unused = session.submit(submission);
  }

  @Override
  public Spending spending() {
    return parts.history.spending();
  }

  @Override
  public void refresh() {
    parts.order.run(() -> {});
  }

  @Override
  public void abort() {
    parts.turns.abort();
  }

  @Override
  public CompletableFuture<Void> close() {
    return session.beginClosing();
  }
}
