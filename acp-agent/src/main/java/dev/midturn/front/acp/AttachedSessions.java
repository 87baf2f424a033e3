package dev.midturn.front.acp;

import static java.util.Objects.requireNonNull;

import dev.midturn.concurrent.SerialQueues;
import dev.midturn.front.acp.view.SessionView;
import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.protocol.rpc.Reply;
import dev.midturn.session.Session;
import dev.midturn.session.SessionHandle;
import dev.midturn.session.SessionHost;
import dev.midturn.session.guest.Guest;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The sessions that one client has created or loaded, and the way requests reach them.
 *
 * <p>A request's queue never waits for its answer to be written: that is left to the view's feed.
 * So a client that has stopped reading can still steer and cancel.
 */
public final class AttachedSessions {
  /** Past this many answers that the client has not read, its requests wait. */
  private static final int MAX_UNWRITTEN = 1_024;

  private final SerialQueues requests;
  private final Connection connection;
  private final SessionHost host;
  private final Map<SessionId, SessionView> views = new ConcurrentHashMap<>();

  /** For each session that the client is a guest of, how it takes the session over. */
  private final Map<SessionId, Runnable> takeovers = new ConcurrentHashMap<>();

  private final Semaphore room = new Semaphore(MAX_UNWRITTEN);
  private volatile boolean closed;

  AttachedSessions(SerialQueues requests, Connection connection, SessionHost host) {
    this.host = host;
    this.connection = connection;
    this.requests = requests;
  }

  /** Answers with what {@code work} returns, before any event that it causes later is written. */
  public <T> CompletableFuture<T> answer(
      SessionId id, Errors errors, Function<SessionView, T> work) {
    return handle(id, errors, (view, answer) -> answer.complete(work.apply(view)));
  }

  /**
   * As {@link #answer}, for a session that may also be a descendant of an attached one (C4).
   *
   * @param noted is given the client's view of the session, if it has one, after {@code work}
   */
  public <T> CompletableFuture<T> answerInTree(
      SessionId id, Errors errors, Function<SessionHandle, T> work, Consumer<SessionView> noted) {
    BiConsumer<SessionView, CompletableFuture<T>> inView =
        (view, answer) -> {
          T result = work.apply(view.session());
          noted.accept(view);
          answer.complete(result);
        };
    return Reply.on(
        requests.of(id),
        errors.committing(
            reply ->
                findInTrees(id)
                    .ifPresentOrElse(
                        view -> run(view, errors, inView, reply),
                        () -> reply.complete(withDescendant(id, work)))));
  }

  private Optional<SessionView> findInTrees(SessionId id) {
    return find(id)
        .or(() -> views.values().stream().flatMap(it -> it.viewOf(id).stream()).findAny());
  }

  /** Cancels an attached session, or one of its descendants. Any other is left alone. */
  void cancel(SessionId id) {
    Optional<SessionView> view = find(id);
    if (view.isPresent()) {
      view.get().cancel();
    } else if (find(host.rootOf(id)).isPresent()) {
      var unused =
          withDescendant(
              id,
              child -> {
                child.cancel();
                return true;
              });
    }
  }

  private <T> T withDescendant(SessionId id, Function<SessionHandle, T> work) {
    if (find(host.rootOf(id)).isEmpty()) {
      throw unknown(id);
    }
    SessionHandle child = host.watch(id);
    try {
      return work.apply(child);
    } finally {
      if (child instanceof Guest) {
        child.close();
      }
    }
  }

  /**
   * As {@link #answer}, for {@code work} that takes long. It keeps its place among the session's
   * requests, but does not hold the session's lock.
   */
  public <T> CompletableFuture<T> answerUnlocked(
      SessionId id, Errors errors, Function<Session, T> work) {
    return Reply.on(
        requests.of(id),
        errors.committing(
            reply -> {
              takeOverIfOwnerless(id);
              SessionView view = require(id);
              T result = work.apply(view.owned());
              run(view, errors, (same, answer) -> answer.complete(result), reply);
            }));
  }

  /**
   * Runs {@code work} in the session's queue and order; it completes the answer now or later, in
   * that order too.
   */
  public <T> CompletableFuture<T> handle(
      SessionId id, Errors errors, BiConsumer<SessionView, CompletableFuture<T>> work) {
    return Reply.on(requests.of(id), inOrder(id, errors, work));
  }

  public <T> Consumer<Reply<T>> inOrder(
      SessionId id, Errors errors, BiConsumer<SessionView, CompletableFuture<T>> work) {
    return errors.committing(reply -> run(require(id), errors, work, reply));
  }

  /**
   * As {@link #inOrder}, for work that needs the session to have an owner. If it has none, this
   * process becomes it (J5).
   */
  public <T> Consumer<Reply<T>> withOwner(
      SessionId id, Errors errors, BiConsumer<SessionView, CompletableFuture<T>> work) {
    return errors
        .<T>translating(reply -> takeOverIfOwnerless(id))
        .andThen(inOrder(id, errors, work));
  }

  void onTakeover(SessionId id, Runnable takeover) {
    takeovers.put(id, takeover);
  }

  private void takeOverIfOwnerless(SessionId id) {
    if (require(id).session() instanceof Guest guest && !guest.hasOwner()) {
      requireNonNull(takeovers.get(id)).run();
    }
  }

  public Optional<SessionView> find(SessionId id) {
    return Optional.ofNullable(views.get(id)).filter(view -> !view.session().isClosed());
  }

  private SessionView require(SessionId id) {
    return find(id).orElseThrow(() -> unknown(id));
  }

  private static Refusal unknown(SessionId id) {
    return new Refusal(
        Refusal.Reason.UNKNOWN_SESSION, "Unknown session: " + id + ". Create or load it first");
  }

  boolean isEmpty() {
    return views.isEmpty();
  }

  public void add(SessionView view) {
    SessionView earlier = views.put(view.session().id(), view);
    if (earlier != null) {
      earlier.feed().then(earlier::close);
    }
    if (closed) {
      close();
    }
  }

  /** Ends a session's updates, and runs {@code last} when those so far are written. */
  public void remove(SessionId id, Runnable last) {
    SessionView view = views.remove(id);
    if (view == null) {
      last.run();
    } else {
      view.feed().then(view::close);
      view.feed().then(last);
    }
  }

  /** Completes when all updates and answers so far are written. */
  CompletableFuture<Void> written() {
    return CompletableFuture.allOf(
        views.values().stream()
            .map(view -> view.feed().drained())
            .toArray(CompletableFuture<?>[]::new));
  }

  public void close() {
    closed = true;
    views.values().forEach(SessionView::close);
  }

  private <T> void run(
      SessionView view,
      Errors errors,
      BiConsumer<SessionView, CompletableFuture<T>> work,
      Reply<T> reply) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    answer.whenComplete(
        (result, failure) ->
            view.feed()
                .then(
                    () -> {
                      if (failure == null) {
                        reply.complete(result);
                      } else {
                        reply.completeExceptionally(errors.translate(failure));
                      }
                    },
                    connection::sendIfRoom));
    room.acquireUninterruptibly();
    view.session()
        .runInOrder(
            () -> {
              try {
                work.accept(view, answer);
              } catch (RuntimeException e) {
                answer.completeExceptionally(e);
              } finally {
                view.feed().note(room::release);
              }
            });
  }
}
