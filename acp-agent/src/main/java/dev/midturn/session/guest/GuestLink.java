package dev.midturn.session.guest;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.concurrent.Daemons;
import dev.midturn.concurrent.Guarded;
import dev.midturn.inbox.GuestTable.Addressee;
import dev.midturn.inbox.GuestTable.GuestId;
import dev.midturn.inbox.Store;
import dev.midturn.journal.Cursor;
import dev.midturn.journal.Feed;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Event;
import dev.midturn.session.Posting;
import dev.midturn.session.SessionHandle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The owner's end of one guest: carries out its requests, and tells it how the journal goes on. */
public final class GuestLink implements AutoCloseable {
  private final Store store;
  private final GuestId guest;
  private final SessionHandle session;
  private final String epoch;
  private final Runnable saveJournal;
  private final Runnable handOver;
  private final ExecutorService thread = Daemons.serial("guest-link");
  private final Map<Long, Posting> postings = new ConcurrentHashMap<>();
  private final CompletableFuture<Feed> feed;

  /** {@code epoch} tells this owner from the next. */
  public GuestLink(
      Store store,
      GuestId guest,
      SessionHandle session,
      String epoch,
      Runnable saveJournal,
      Runnable handOver) {
    this.store = store;
    this.guest = guest;
    this.session = session;
    this.epoch = epoch;
    this.saveJournal = saveJournal;
    this.handOver = handOver;
    this.feed = CompletableFuture.supplyAsync(() -> session.inOrder(this::welcome), thread);
  }

  /** Carries out the requests that wait, on the link's own thread. */
  public void serve() {
    thread.execute(
        () ->
            Guarded.run(
                "Serving a guest",
                () ->
                    store
                        .writeUnsynced(
                            tables ->
                                tables.guests().take(guest, Addressee.OWNER, GuestRequest.class))
                        .forEach(this::answer)));
  }

  /** Whether the guest could not be welcomed, or the session has been closed. */
  public boolean isBroken() {
    return feed.isCompletedExceptionally() || session.isClosed();
  }

  /** The guest's prompts stay in the queue, and are parked if their turn stops (J5). */
  @Override
  public void close() {
    postings.values().forEach(posting -> posting.inserted().cancel(false));
    feed.thenAccept(Feed::close);
    thread.shutdown();
  }

  private Feed welcome() {
    saveJournal.run();
    List<Letter.SkillName> skills =
        session.skills().stream()
            .map(skill -> new Letter.SkillName(skill.name(), skill.description()))
            .toList();
    send(
        null,
        new Letter.Welcome(
            session.lastSeq(), epoch, session.options(), skills, session.reminders()));
    return session.follow(session.lastSeq(), Cursor.Reader.REMOTE, Feed.Backlog.JOINED, this::tell);
  }

  /**
   * Each of these letters replaces the last of its kind, so they do not pile up for a guest that is
   * stopped.
   */
  private void tell(Event event) {
    if (event.body() instanceof Event.Live live) {
      send(Json.tagOf(live.getClass()), new Letter.Happening(event.seq(), live));
    } else {
      send("reached", new Letter.Reached(event.seq()));
    }
  }

  private void answer(GuestRequest request) {
    session.runInOrder(
        () -> {
          boolean result = false;
          Letter.Refused refused = null;
          try {
            result = carryOut(request.number(), request.action());
          } catch (RuntimeException e) {
            refused = Letter.Refused.of(e);
          }
          // In the session's order, so that it is written before the events of a turn that it
          // opens.
          send(
              null,
              new Letter.Reply(
                  request.number(),
                  epoch,
                  result,
                  refused,
                  session.unansweredTurn().orElse(null),
                  session.options()));
        });
  }

  private boolean carryOut(long number, GuestRequest.Action action) {
    if (action instanceof GuestRequest.Interrupt it) {
      return session.interrupt(it.continueQueued(), it.turn());
    } else if (action instanceof GuestRequest.Answer it) {
      return session.answerQuestion(it.question(), it.decision(), it.choice());
    } else if (action instanceof GuestRequest.StopJob it) {
      return session.stopJob(it.call());
    } else if (action instanceof GuestRequest.Send it) {
      follow(number, session.sendOrQueue(it.prompt(), it.whileBusy(), it.input()));
    } else if (action instanceof GuestRequest.Post it) {
      follow(number, session.post(it.prompt(), it.key(), it.input()));
    } else if (action instanceof GuestRequest.Withdraw it) {
      Optional.ofNullable(postings.get(it.request()))
          .ifPresent(posting -> posting.withdrawal().run());
    } else if (action instanceof GuestRequest.Prefer it) {
      session.prefer(old -> it.preferences());
    } else if (action instanceof GuestRequest.ChooseModel it) {
      session.chooseModel(it.name());
    } else if (action instanceof GuestRequest.SetApproval it) {
      session.setApproval(it.policy());
    } else if (action instanceof GuestRequest.Cancel) {
      session.cancel();
    } else if (action instanceof GuestRequest.HandOver) {
      handOver.run();
    }
    return true;
  }

  private void follow(long request, Posting posting) {
    postings.put(request, posting);
    posting
        .inserted()
        .whenComplete(
            (fate, failure) ->
                sendInPlace(
                    seq ->
                        new Letter.Settled(
                            seq,
                            request,
                            fate instanceof Posting.Inserted inserted ? inserted.messageId() : null,
                            fate instanceof Posting.NotInserted left ? left : null,
                            failure == null
                                ? null
                                : Letter.Refused.of(
                                    requireNonNullElse(failure.getCause(), failure)))));
    posting
        .ended()
        .thenAccept(outcome -> sendInPlace(seq -> new Letter.Ended(seq, request, outcome)));
    CompletableFuture.allOf(posting.inserted(), posting.ended())
        .whenComplete((done, failure) -> postings.remove(request));
  }

  /** Sends a letter after the events so far, and before any later one. */
  private void sendInPlace(LongFunction<Record> letter) {
    long seq = session.lastSeq();
    feed.thenAccept(events -> events.then(() -> send(null, letter.apply(seq))));
  }

  private void send(@Nullable String topic, Record letter) {
    store.changeUnsynced(tables -> tables.guests().send(guest, Addressee.GUEST, topic, letter));
  }
}
