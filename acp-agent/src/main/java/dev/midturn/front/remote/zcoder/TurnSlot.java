package dev.midturn.front.remote.zcoder;

import dev.midturn.concurrent.Daemons;
import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.rpc.Reply;
import dev.midturn.protocol.rpc.RpcException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A place at the server where one turn runs at a time: a session of a scoped server, or the whole
 * of any other. Requests go through its queue in wire order, and each turn has a thread that
 * follows it.
 */
final class TurnSlot {
  private final ZcoderClient server;
  private final Client editor;
  private final Executor queue;
  private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("remote"));

  /** This lock is held from a request to its answer, and while an event is shown. */
  private final ReentrantLock order = new ReentrantLock(true);

  /**
   * Counts cancels as they are read, so that a prompt which blocks the queue can notice one behind
   * it.
   */
  private final AtomicInteger cancels = new AtomicInteger();

  /** The running turn, and the commands that answer beside it. */
  private final List<Followed> following = new CopyOnWriteArrayList<>();

  private record Followed(
      SessionId session,
      TurnId turn,
      CompletableFuture<Prompt.Response> answer,
      AtomicBoolean stopped) {}

  TurnSlot(ZcoderClient server, Client editor, Executor queue) {
    this.queue = queue;
    this.server = server;
    this.editor = editor;
  }

  Executor queue() {
    return queue;
  }

  Updates updates(SessionId session) {
    return new Updates(editor, session);
  }

  /** Shows no event until {@code work} is done, so that a receipt goes out before its echo. */
  void beforeUpdates(Runnable work) {
    order.lock();
    try {
      work.run();
    } finally {
      order.unlock();
    }
  }

  CompletableFuture<Prompt.Response> prompt(SessionId session, String text) {
    int cancelsBefore = cancels.get();
    PromptSender opening = new PromptSender(server, session, () -> cancels.get() != cancelsBefore);
    CompletableFuture<TurnId> opened = new CompletableFuture<>();
    return Reply.on(
        queue,
        reply ->
            MethodFamily.STANDARD.translating(
                "The prompt was not sent.",
                () -> {
                  awaitStoppedTurn();
                  opening
                      .send(text)
                      .ifPresentOrElse(
                          turn -> {
                            follow(session, turn, reply, null);
                            opened.complete(turn);
                          },
                          () ->
                              reply.complete(
                                  new Prompt.Response(Prompt.StopReason.CANCELLED, null)));
                }),
        () -> opened.thenAccept(turn -> stop(session, turn)));
  }

  /** Follows a turn that somebody else started. {@code replayed} names what is shown already. */
  void join(SessionId session, TurnId turn, Set<String> replayed) {
    if (following.stream().noneMatch(it -> it.turn.equals(turn))) {
      CompletableFuture<Prompt.Response> ending = new CompletableFuture<>();
      ending.whenComplete(
          (response, failure) -> {
            if (failure != null) {
              updates(session).notice(String.valueOf(failure.getMessage()));
            }
          });
      follow(session, turn, ending, replayed);
    }
  }

  void cancel(SessionId session) {
    cancels.incrementAndGet();
    queue.execute(
        () -> {
          List<TurnId> turns =
              following.stream()
                  .filter(it -> it.session.equals(session))
                  .map(it -> it.turn)
                  .toList();
          turns.forEach(turn -> stop(session, turn));
          if (turns.isEmpty() && server.hello().hasQueue()) {
            MethodFamily.quietly(
                () -> server.openTurn(session).ifPresent(turn -> stop(session, turn)));
          }
        });
  }

  /** The server has ended {@code turn}, and its last events are on their way. */
  void stopped(TurnId turn) {
    following.stream().filter(it -> it.turn.equals(turn)).forEach(it -> it.stopped.set(true));
  }

  void close() {
    threads.shutdownNow();
  }

  /** A prompt after a cancel is not refused (S2), but the stopped turn answers first. */
  private void awaitStoppedTurn() {
    for (Followed earlier : following) {
      if (earlier.stopped.get()) {
        earlier.answer.handle((response, failure) -> true).join();
      } else if (!server.hello().isScoped()) {
        // This holds even if the turn has just ended, because a new one would erase its unread
        // events.
        throw new RpcException(
            RpcException.INVALID_REQUEST,
            "A turn is running, and this server runs one at a time",
            "turn_in_progress");
      }
    }
  }

  private void follow(
      SessionId session,
      TurnId turn,
      CompletableFuture<Prompt.Response> answer,
      @Nullable Set<String> replayed) {
    Questions questions = new Questions(server, editor, session, queue, () -> stop(session, turn));
    EventPoller events = new EventPoller(server, session, turn);
    TurnFollower follower =
        new TurnFollower(events, updates(session), questions, this::beforeUpdates, replayed);
    Followed followed = new Followed(session, turn, answer, new AtomicBoolean());
    following.add(followed);
    threads.execute(
        () -> {
          try {
            Prompt.Response response = follower.follow();
            following.remove(followed);
            answer.complete(response);
          } catch (RuntimeException e) {
            following.remove(followed);
            answer.completeExceptionally(e);
          }
        });
  }

  private void stop(SessionId session, TurnId turn) {
    // A server without a queue takes only a cancel that names no turn.
    Zcoder.Cancel cancel =
        server.hello().hasQueue()
            ? new Zcoder.Cancel(session, turn, null)
            : new Zcoder.Cancel(null, null, null);
    MethodFamily.quietly(
        () -> {
          try {
            server.post(Zcoder.Ok.class, "cancel", cancel);
          } catch (ZcoderClient.Refused e) {
            if (e.status != 409) { // This status means that no turn is running.
              throw e;
            }
          }
          stopped(turn);
        });
  }
}
