package dev.midturn.session;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.concurrent.Guarded;
import dev.midturn.inbox.Edit;
import dev.midturn.inbox.GuestTable;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Preferences;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Typed;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Skill;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.command.Sender;
import dev.midturn.session.guest.GuestLink;
import dev.midturn.session.rewind.RewindReport;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One conversation, open in this process, which owns it. Any thread may call any method; none waits
 * for a model, a tool or a user. What is turned down throws a {@link Refusal} and changes nothing.
 */
public final class Session extends SessionHandle {
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(1);
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(5);

  private final Store store;
  private final Path workspace;
  private final List<Path> additionalRoots;
  private final String epoch = "e" + Long.toHexString(ThreadLocalRandom.current().nextLong());
  private final SessionParts parts;
  private final Consumer<Session> onClose;
  private final AtomicBoolean closing = new AtomicBoolean();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile Instant lastUsed;
  private volatile boolean givesWay;
  private volatile Event.@Nullable Stored finalEvent;

  Session(
      Store store,
      StoredSession stored,
      List<Path> additionalRoots,
      SessionParts parts,
      Executor feeds,
      Consumer<Session> onClose) {
    super(stored.id(), parts.journal, feeds);
    this.lastUsed = parts.clock.instant();
    this.store = store;
    this.workspace = stored.workspace();
    this.additionalRoots = additionalRoots;
    this.parts = parts;
    this.onClose = onClose;
  }

  /** The real path of the folder it works in. */
  public Path workspace() {
    return workspace;
  }

  /**
   * The other folders that its tools may read and change, as they were given when it was opened.
   */
  public List<Path> additionalRoots() {
    return additionalRoots;
  }

  public Clock clock() {
    return parts.clock;
  }

  /** Differs each time a process opens the session. */
  public String epoch() {
    return epoch;
  }

  @Override
  public Optional<TurnId> openTurn() {
    return parts.turns.openTurn();
  }

  @Override
  public Optional<TurnId> unansweredTurn() {
    return parts.turns.unansweredTurn();
  }

  /** Sends a prompt as typed: words, a {@code !} command or a slash command. */
  public Turn send(String text) {
    return send(ContentBlock.text(text));
  }

  /** Opens a turn with this prompt, which is stored on return; refused while one is open (A6). */
  public Turn send(List<ContentBlock> prompt) {
    return send(prompt, Map.of());
  }

  /** As {@link #send}, with {@code tags} that are stored in its {@link Event.PromptTaken}. */
  public Turn send(List<ContentBlock> prompt, Map<String, String> tags) {
    return inOrder(
        () -> parts.prompts.send(List.copyOf(prompt), Typed.read(prompt), Sender.tagging(tags)));
  }

  /** As {@link #send}, but for the model whatever it starts with. */
  public Turn sendLiteral(List<ContentBlock> prompt) {
    return inOrder(
        () -> parts.prompts.send(List.copyOf(prompt), new Typed.Words(), Sender.tagging(Map.of())));
  }

  @Override
  public Posting sendOrQueue(List<ContentBlock> prompt, @Nullable Mode mode, InputId id) {
    return inOrder(() -> parts.postings.send(List.copyOf(prompt), mode, id));
  }

  @Override
  public Posting post(List<ContentBlock> prompt, @Nullable String key, InputId id) {
    return inOrder(() -> parts.postings.post(List.copyOf(prompt), key, id));
  }

  @Override
  public Input submit(Submission submission) {
    return inOrder(() -> parts.prompts.queue(submission, tables -> {}));
  }

  @Override
  public Input edit(Edit edit) {
    return withInbox(
        inbox -> {
          Input input = inbox.edit(edit);
          Optional.ofNullable(edit.content())
              .ifPresent(content -> parts.approvals.sentFromHere(input.id(), content));
          return input;
        });
  }

  @Override
  public void cancel() {
    parts.turns.cancel(null);
  }

  /** Stops {@code turn} if it is the open one. */
  public void cancel(TurnId turn) {
    parts.turns.cancel(turn);
  }

  @Override
  public boolean interrupt(boolean continueQueued, @Nullable TurnId turn) {
    return inOrder(
        () -> {
          TurnId open = openTurn().orElse(null);
          if (turn != null && !turn.equals(open)) {
            throw Refusal.notOpen(open);
          }
          return parts.turns.interrupt(continueQueued);
        });
  }

  /** The user's messages that {@link #rewind} can go back to, oldest first. */
  public List<RewindPoint> rewindPoints() {
    return parts.rewinder.points();
  }

  /** Takes the conversation and the files back to just before the user's last message. */
  public Rewound undo() {
    return rewind(null, true);
  }

  /**
   * Goes back to just before {@code message}, or with null before the last. It needs an idle
   * session, and returns when the files are restored.
   */
  public Rewound rewind(@Nullable MessageId message, boolean files) {
    return rewind(message, files ? RewindScope.ALL : RewindScope.NONE);
  }

  public Rewound rewind(@Nullable MessageId message, RewindScope scope) {
    return reported(() -> parts.rewinder.rewind(message, scope));
  }

  /** The files that {@link #rewind} would change, so that a person can choose its scope. */
  public Checkpoints.Preview rewindPreview(@Nullable MessageId message) {
    return reserved(() -> parts.rewinder.preview(message));
  }

  /** Reverses the last undo or rewind, as long as nothing has been said since. */
  public Rewound redo() {
    return reported(parts.rewinder::redo);
  }

  /** Answers a permission question. False if it is no longer open: then nothing runs. */
  @CanIgnoreReturnValue
  public boolean answer(ToolCallId question, Decision decision) {
    return parts.questions.answer(question, decision, null);
  }

  /** Denies a question that nobody can be asked. Unlike a refusal, that is not remembered. */
  public void dismiss(ToolCallId question) {
    parts.questions.dismiss(question);
  }

  @Override
  public boolean answerQuestion(long seq, Decision decision, @Nullable String choice) {
    return inOrder(
        () ->
            openQuestion(seq)
                .filter(asked -> parts.questions.answer(asked.row().id(), decision, choice))
                .isPresent());
  }

  @Override
  public boolean stopJob(ToolCallId call) {
    return parts.jobs.stop(call);
  }

  /** Denies the questions of {@code turn} that nobody has answered after {@code timeout}. */
  public void limitQuestions(TurnId turn, Duration timeout) {
    parts.questions.limit(turn, timeout);
  }

  public boolean isAsking(ToolCallId question) {
    return parts.questions.isOpen(question);
  }

  /**
   * Hears events from now on, starting with the step in progress. Listeners are called in the
   * session's order and hold it up: they may call the session, but must not wait for its turn.
   */
  public Subscription subscribe(Consumer<Event> listener) {
    return parts.journal.subscribe(listener);
  }

  /** As {@link #subscribe}, after all of history, with no gap and no repeat between the two. */
  public Subscription replayAndSubscribe(Consumer<Event> listener) {
    long settled = snapshot().settled();
    parts
        .journal
        .stored()
        .replay(0, settled, listener); // Most of history is replayed while the session goes on.
    return inOrder(
        () -> {
          parts.journal.stored().replay(settled, snapshot().settled(), listener);
          return subscribe(listener);
        });
  }

  @Override
  public List<String> reminders() {
    return inOrder(() -> openTurn().isPresent() ? List.of() : parts.reminders.all());
  }

  /** Its descendants that work just now, each parent before its children. */
  public List<ChildStatus> childrenAtWork() {
    return parts.children.atWork();
  }

  boolean isChild() {
    return parts.descent != null;
  }

  /** Lets a guest of another process in. */
  GuestLink admit(GuestTable.GuestId guest) {
    return new GuestLink(store, guest, this, epoch, parts.journal::save, this::handOver);
  }

  /** Has it close when another process wants to open it, unless a turn or a job runs. */
  void giveWayWhenIdle() {
    givesWay = true;
  }

  /** Runs {@code action} once the session is closed, and free for another process. */
  public void afterClose(Runnable action) {
    closed.thenRun(action);
  }

  /** It runs in the session's order, so no prompt can come between the look and the close. */
  private void handOver() {
    if (givesWay && unansweredTurn().isEmpty() && !parts.turns.isReserved() && jobs().isEmpty()) {
      var unused = beginClosing();
    }
  }

  void setTitle(String title) {
    parts.order.run(
        () -> {
          parts.settings.setTitle(title);
          parts.journal.append(new Event.Titled(title));
        });
  }

  @Override
  public List<Skill> skills() {
    return parts.toolbox.skills();
  }

  @Override
  public Options options() {
    return parts.settings.options(parts.approvals.policy());
  }

  @Override
  public void prefer(UnaryOperator<Preferences> change) {
    changeOptions(() -> parts.settings.setPreferences(change.apply(parts.settings.preferences())));
  }

  @Override
  public void chooseModel(String name) {
    changeOptions(() -> parts.settings.chooseModel(name));
  }

  @Override
  public void setApproval(ApprovalPolicy policy) {
    parts.approvals.setPolicy(policy);
  }

  @Override
  public <T> T inOrder(Supplier<T> work) {
    return parts.order.call(work);
  }

  /** Runs {@code action} in order, once the latest turn has answered; now, if it has. */
  public void afterAnswer(Runnable action) {
    parts.order.run(() -> parts.turns.afterAnswer(action));
  }

  @Override
  public boolean isClosed() {
    return closing.get();
  }

  /** Cancels, parks, ends what the session started, and gives it up (S8). */
  @Override
  public void close() {
    beginClosing()
        .copy()
        .completeOnTimeout(null, CLOSE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  /** As {@link #close}, and tells every reader that the session has ended. */
  public void end() {
    finalEvent = new Event.SessionEnded();
    close();
  }

  CompletableFuture<Void> beginClosing() {
    if (closing.compareAndSet(false, true)) {
      onClose.accept(this);
      parts.turns.close(this::release).whenComplete((done, failure) -> closed.complete(null));
    }
    return closed;
  }

  /** Notes that a request has used the session. */
  void touch() {
    lastUsed = parts.clock.instant();
  }

  /** When it was last used; empty while it has a turn, a reader or a listener. */
  Optional<Instant> idleSince() {
    return parts
        .journal
        .unusedSince()
        .filter(since -> openTurn().isEmpty())
        .map(since -> since.isAfter(lastUsed) ? since : lastUsed);
  }

  /** Whatever fails on the way, the session is given up, or nobody could ever open it again. */
  private void release() {
    Guarded.run("Taking the last snapshot", parts.files::close);
    Guarded.run("Ending the jobs' rows", () -> parts.order.run(parts.jobs::close));
    Guarded.run(
        "Ending the session",
        () -> Optional.ofNullable(finalEvent).ifPresent(parts.journal::append));
    Guarded.run("Closing the journal", parts.journal::close);
    Guarded.run("Giving the session up", () -> store.release(id()));
    parts.toolbox.close();
    parts.jobsInTree.close();
  }

  /** Whether another process could change the queue: a turn is open, or input is parked. */
  boolean isChangeable() {
    return parts.watch.isChangeable();
  }

  /**
   * Reports what other processes did, and makes up for whatever the store has failed to do. False
   * if the session is busy: one thread polls all sessions, so it waits for none.
   */
  boolean poll(boolean othersWrote) {
    boolean due = othersWrote || parts.watch.isBehind() || parts.turns.hasUnrecordedEnd();
    return !due || parts.order.tryRun(POLL_TIMEOUT, parts.turns::recordEnd);
  }

  private Rewound reported(Supplier<Rewound> move) {
    return reserved(
        () -> {
          Rewound rewound = move.get();
          parts.journal.append(
              new Event.Notice(RewindReport.of(rewound), Event.Notice.Topic.ANSWER));
          return rewound;
        });
  }

  private <T> T reserved(Supplier<T> work) {
    Consumer<Runnable> release = inOrder(parts.turns::reserve);
    try {
      return work.get();
    } finally {
      release.accept(parts.journal::save);
    }
  }

  private void changeOptions(Runnable change) {
    parts.order.run(
        () -> {
          change.run();
          parts.journal.append(new Event.OptionsChanged(options()));
        });
  }

  @Override
  protected <T> T withInbox(Function<Inbox, T> use) {
    return inOrder(
        () -> {
          parts.turns.recordEnd();
          return use.apply(parts.inbox);
        });
  }
}
