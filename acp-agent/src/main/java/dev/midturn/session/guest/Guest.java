package dev.midturn.session.guest;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.concurrent.Ticker;
import dev.midturn.history.Spending;
import dev.midturn.inbox.Contents;
import dev.midturn.inbox.Edit;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Preferences;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.Submission;
import dev.midturn.journal.Journal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Skill;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Decision;
import dev.midturn.session.Event;
import dev.midturn.session.Options;
import dev.midturn.session.Outcome;
import dev.midturn.session.Posting;
import dev.midturn.session.SessionHandle;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A session that another process owns, or that nobody has open just now. */
public final class Guest extends SessionHandle {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(10);
  private static final int POLLS_PER_OWNER_CHECK = 10;
  private static final Duration WELCOME_TIMEOUT = Duration.ofSeconds(5);
  private static final String UNKNOWN_FATE =
      "The program that had this session open stopped as the prompt reached it. If it was stored, it shows when the session is next opened";

  /** A prompt that the owner {@code epoch} has taken. */
  private record Sent(String epoch, Posting posting) {}

  private final Store store;
  private final Journal journal;
  private final ReentrantLock lock;
  private final Inbox inbox;
  private final Mailbox mailbox;
  private final Ticker ticker = new Ticker("guest");
  private final CompletableFuture<Void> welcomed = new CompletableFuture<>();
  private final Queue<Letter> unread = new ConcurrentLinkedQueue<>();
  private final Map<Long, Sent> sent = new ConcurrentHashMap<>();
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Null while the session has no owner. */
  private volatile Letter.@Nullable Welcome owner;

  private volatile Options options;
  private volatile List<? extends Skill> skills = List.of();
  private volatile @Nullable TurnId opening;
  private int polls;

  private Guest(
      Store store,
      SessionId id,
      Journal journal,
      ReentrantLock lock,
      Options options,
      Executor feeds) {
    super(id, journal, feeds);
    this.store = store;
    this.journal = journal;
    this.lock = lock;
    this.options = options;
    this.inbox = new Inbox(store, id);
    this.mailbox = new Mailbox(store, id);
  }

  /**
   * Joins a session, and waits until its owner has saved the step in progress (J1).
   *
   * @param options those to show while it has no owner
   */
  public static Guest join(
      Store store, SessionId id, Options options, Clock clock, Executor feeds) {
    ReentrantLock lock = new ReentrantLock(true);
    Guest guest = new Guest(store, id, new Journal(store, id, lock, clock), lock, options, feeds);
    guest.ticker.every(POLL_INTERVAL, guest::poll);
    if (guest.hasOwner()) {
      guest
          .welcomed
          .completeOnTimeout(null, WELCOME_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
          .join();
    }
    return guest;
  }

  public boolean hasOwner() {
    return mailbox.hasOwner();
  }

  /**
   * Takes in all that an owner has left, without waiting for the next poll to find that it has
   * gone.
   */
  public void readToTheEnd() {
    lock.lock();
    try {
      unread.addAll(mailbox.collect());
      readLetters();
      journal.catchUpWithStore(Long.MAX_VALUE); // The owner may have gone before its welcome.
      ownerLeft();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public Optional<TurnId> openTurn() {
    return Optional.ofNullable(queue().openTurn());
  }

  @Override
  public Optional<TurnId> unansweredTurn() {
    return owner == null ? Optional.empty() : Optional.ofNullable(opening).or(journal::runningTurn);
  }

  @Override
  public Posting sendOrQueue(List<ContentBlock> prompt, @Nullable Mode mode, InputId id) {
    Contents.check(prompt);
    return send(new GuestRequest.Send(prompt, mode, id));
  }

  @Override
  public Posting post(List<ContentBlock> prompt, @Nullable String key, InputId id) {
    Contents.check(prompt);
    return send(new GuestRequest.Post(prompt, key, id));
  }

  @Override
  public Input submit(Submission submission) {
    return inbox.submit(submission);
  }

  @Override
  public Input edit(Edit edit) {
    return inbox.edit(edit);
  }

  @Override
  public void cancel() {
    if (hasOwner()) {
      ask(new GuestRequest.Cancel());
    }
  }

  @Override
  public boolean interrupt(boolean continueQueued, @Nullable TurnId turn) {
    if (!hasOwner()) {
      throw Refusal.notOpen(null);
    }
    return ask(new GuestRequest.Interrupt(continueQueued, turn));
  }

  @Override
  public Optional<Event.PermissionAsked> openQuestion(long seq) {
    return owner == null ? Optional.empty() : super.openQuestion(seq);
  }

  @Override
  public boolean answerQuestion(long seq, Decision decision, @Nullable String choice) {
    return hasOwner() && ask(new GuestRequest.Answer(seq, decision, choice));
  }

  @Override
  public List<Event.JobRow> jobs() {
    return owner == null ? List.of() : super.jobs();
  }

  @Override
  public boolean stopJob(ToolCallId call) {
    return hasOwner() && ask(new GuestRequest.StopJob(call));
  }

  @Override
  public List<String> reminders() {
    Letter.Welcome current = owner;
    return current == null
        ? List.of()
        : Stream.concat(
                Stream.of(
                    "You have joined this session, which another program has open. Leaving changes nothing there."),
                current.reminders().stream())
            .toList();
  }

  @Override
  public List<Skill> skills() {
    return List.copyOf(skills);
  }

  @Override
  public Options options() {
    return options;
  }

  @Override
  public void prefer(UnaryOperator<Preferences> change) {
    ask(
        new GuestRequest.Prefer(
            change.apply(store.read(tables -> tables.sessions().preferences(id())))));
  }

  @Override
  public void chooseModel(String name) {
    ask(new GuestRequest.ChooseModel(name));
  }

  @Override
  public void setApproval(ApprovalPolicy policy) {
    ask(new GuestRequest.SetApproval(policy));
  }

  @Override
  public <T> T inOrder(Supplier<T> work) {
    lock.lock();
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public boolean isClosed() {
    return closed.get();
  }

  /** Leaves. The session, its turn and its queue stay as they are (J5). */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      ticker.close();
      mailbox.close();
      journal.close();
    }
  }

  @Override
  protected <T> T withInbox(Function<Inbox, T> use) {
    return use.apply(inbox);
  }

  @CanIgnoreReturnValue
  private boolean ask(GuestRequest.Action action) {
    Letter.Reply reply =
        mailbox
            .ask(action)
            .orElseThrow(
                () ->
                    Refusal.unavailable(
                        "The program that has this session open did not confirm that", null));
    options = reply.options();
    return reply.result();
  }

  /** The lock keeps the prompt's letters unread until it is known which they are about. */
  private Posting send(GuestRequest.Action prompt) {
    return inOrder(
        () -> {
          Letter.Reply reply = mailbox.ask(prompt).orElse(null);
          Posting posting =
              new Posting(
                  new CompletableFuture<>(),
                  new CompletableFuture<>(),
                  () -> {
                    if (reply != null && sent.containsKey(reply.request()) && hasOwner()) {
                      ask(new GuestRequest.Withdraw(reply.request()));
                    }
                  });
          if (reply == null) {
            abandon(posting, new Outcome(EndReason.INTERNAL_ERROR, UNKNOWN_FATE, Spending.NONE));
          } else {
            opening = reply.turn();
            sent.put(reply.request(), new Sent(reply.epoch(), posting));
            CompletableFuture.allOf(posting.inserted(), posting.ended())
                .whenComplete((done, failure) -> sent.remove(reply.request()));
          }
          return posting;
        });
  }

  /**
   * It never waits for the lock, whose holder may be waiting for a reply that only this can fetch.
   */
  private void poll() {
    try {
      // The owner is looked for first, so that its last letters are read before its absence is
      // told.
      boolean gone = ++polls % POLLS_PER_OWNER_CHECK == 0 && !hasOwner();
      unread.addAll(mailbox.collect());
      if (gone) {
        mailbox.stopWaiting();
      }
      if ((gone || !unread.isEmpty()) && lock.tryLock()) {
        try {
          readLetters();
          if (gone) {
            ownerLeft();
          }
        } finally {
          lock.unlock();
        }
      }
    } catch (Refusal unavailable) {
      // The next poll goes on from the same letter.
    }
  }

  private void readLetters() {
    for (; !unread.isEmpty() && !isClosed(); unread.remove()) {
      journal.catchUpWithStore(unread.element().seq());
      read(unread.element());
    }
  }

  private void read(Letter letter) {
    if (letter instanceof Letter.Welcome welcome) {
      abandonPrompts(prompt -> !prompt.epoch().equals(welcome.epoch()));
      owner = welcome;
      options = welcome.options();
      skills = welcome.skills();
      journal.append(new Event.OptionsChanged(options));
      welcomed.complete(null);
    } else if (letter instanceof Letter.Happening happening) {
      if (happening.event() instanceof Event.OptionsChanged changed) {
        options = changed.options();
      }
      journal.append(happening.event());
    } else if (letter instanceof Letter.Settled settled) {
      postingOf(settled.request()).ifPresent(posting -> settle(posting, settled));
    } else if (letter instanceof Letter.Ended ended) {
      opening = null;
      postingOf(ended.request()).ifPresent(posting -> posting.ended().complete(ended.outcome()));
    }
  }

  private static void settle(Posting posting, Letter.Settled settled) {
    if (settled.refused() != null) {
      posting
          .inserted()
          .completeExceptionally(new CompletionException(settled.refused().toRefusal()));
    } else {
      posting
          .inserted()
          .complete(
              settled.message() == null ? settled.left() : new Posting.Inserted(settled.message()));
    }
  }

  private void ownerLeft() {
    welcomed.complete(null);
    if (owner != null && !isClosed()) {
      journal.catchUpWithStore(Long.MAX_VALUE);
      owner = null;
      opening = null;
      journal.append(new Event.OwnerGone());
      journal.append(new Event.QueueChanged(queue()));
    }
    abandonPrompts(any -> true);
  }

  private void abandonPrompts(Predicate<Sent> lost) {
    List.copyOf(sent.values()).stream()
        .filter(lost)
        .forEach(prompt -> abandon(prompt.posting(), Outcome.of(EndReason.SHUTDOWN)));
  }

  private static void abandon(Posting posting, Outcome outcome) {
    posting
        .inserted()
        .complete(
            new Posting.NotInserted(
                Posting.Cause.PARKED,
                "The program that had this session open has stopped. A retry with the prompt's idempotencyKey delivers it, and adds no second copy"));
    posting.ended().complete(outcome);
  }

  private Optional<Posting> postingOf(long request) {
    return Optional.ofNullable(sent.get(request)).map(Sent::posting);
  }
}
