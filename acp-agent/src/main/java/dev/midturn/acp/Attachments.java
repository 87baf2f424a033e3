package dev.midturn.acp;

import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Reply;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** The sessions that one client has created or loaded, and the way requests reach them. */
final class Attachments {
  private final Lanes lanes;
  private final Map<SessionId, SessionView> views = new ConcurrentHashMap<>();
  private volatile boolean closed;

  Attachments(Lanes lanes) {
    this.lanes = lanes;
  }

  /** Answers with what {@code work} returns, before any event that it causes later is written. */
  <T> CompletableFuture<T> answer(SessionId id, Errors errors, Function<SessionView, T> work) {
    return handle(id, errors, (view, reply) -> reply.complete(work.apply(view)));
  }

  /** Runs {@code work} in the session's lane and order; it completes the reply now or later. */
  <T> CompletableFuture<T> handle(
      SessionId id, Errors errors, BiConsumer<SessionView, Reply<T>> work) {
    return Reply.on(lanes.of(id), inOrder(id, errors, work));
  }

  <T> Consumer<Reply<T>> inOrder(
      SessionId id, Errors errors, BiConsumer<SessionView, Reply<T>> work) {
    return errors.translating(
        reply -> {
          if (reply.commit()) {
            SessionView view =
                find(id)
                    .orElseThrow(
                        () ->
                            new Refusal(
                                Refusal.Reason.UNKNOWN_SESSION,
                                "Unknown session: " + id + ". Create or load it first"));
            view.session()
                .inOrder(
                    () -> {
                      work.accept(view, reply);
                      return true;
                    });
          }
        });
  }

  Optional<SessionView> find(SessionId id) {
    return Optional.ofNullable(views.get(id)).filter(view -> !view.session().isClosed());
  }

  void add(SessionView view) {
    SessionView earlier = views.put(view.session().id(), view);
    if (earlier != null && earlier != view) {
      earlier.close();
    }
    if (closed) {
      close();
    }
  }

  void remove(SessionId id) {
    Optional.ofNullable(views.remove(id)).ifPresent(SessionView::close);
  }

  void close() {
    closed = true;
    views.keySet().forEach(this::remove);
  }
}
