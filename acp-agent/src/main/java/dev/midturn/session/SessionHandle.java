package dev.midturn.session;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.inbox.Edit;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.InputQueue;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Preferences;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Submission;
import dev.midturn.journal.Cursor;
import dev.midturn.journal.Feed;
import dev.midturn.journal.Journal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Skill;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.state.BackgroundJobs;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a client can do with a session, whether this process owns it or has joined it as a guest.
 * Any thread may call any method. What is turned down throws a {@link Refusal} and changes nothing.
 */
public abstract class SessionHandle implements AutoCloseable {
  private final SessionId id;
  private final Journal journal;
  private final Executor feeds;

  protected SessionHandle(SessionId id, Journal journal, Executor feeds) {
    this.id = id;
    this.journal = journal;
    this.feeds = feeds;
  }

  public SessionId id() {
    return id;
  }

  /** The number of the journal's latest event. */
  public long lastSeq() {
    return journal.lastSeq();
  }

  /**
   * Where history ends just now, and the step in progress. Taken {@link #inOrder}, it fits {@link
   * #lastSeq}.
   */
  public Journal.Snapshot snapshot() {
    return journal.snapshot();
  }

  /**
   * Retells history from the event {@code after} to {@code snapshot}, without the step in progress.
   */
  public void replay(long after, Journal.Snapshot snapshot, Consumer<Event> listener) {
    journal.stored().replay(after, snapshot.settled(), listener);
  }

  /**
   * The event that the last {@code messages} of history follow; 0 if there are no more than that.
   */
  public long placeBefore(int messages, Journal.Snapshot snapshot) {
    return journal.stored().placeBefore(messages, snapshot.settled());
  }

  /** Reads the journal from the event {@code after} on, at the caller's own pace. */
  public Cursor read(long after, Cursor.Reader reader) {
    return journal.cursor(after, reader);
  }

  /**
   * As {@link #read}, on a thread that calls {@code listener}. However slow that is, it holds
   * nothing up.
   */
  public Feed follow(long after, Cursor.Reader reader, Consumer<Event> listener) {
    return follow(after, reader, Feed.Backlog.ONE_BY_ONE, listener);
  }

  public Feed follow(
      long after, Cursor.Reader reader, Feed.Backlog backlog, Consumer<Event> listener) {
    return Feed.start(journal, after, reader, backlog, feeds, listener);
  }

  /** The journal's latest event of a {@code type} that is no message and is {@code wanted}. */
  public <T extends Event.Stored> Optional<Event> findLast(Class<T> type, Predicate<T> wanted) {
    return journal.findLast(type, wanted);
  }

  public Optional<Input> receipt(InputId input) {
    return withInbox(inbox -> inbox.find(input));
  }

  public InputQueue queue() {
    return withInbox(Inbox::queue);
  }

  public Input drop(InputId input) {
    return withInbox(inbox -> inbox.drop(input));
  }

  /** Discards all pending input and returns it (S5). */
  public InputQueue clear() {
    return withInbox(Inbox::clear);
  }

  /** The calls whose work goes on in the background. */
  public List<Event.JobRow> jobs() {
    return BackgroundJobs.runningIn(journal);
  }

  /** Stops the job that {@code call} has left running. False if there is none. */
  public abstract boolean stopJob(ToolCallId call);

  /** The question that the event {@code seq} asked, while it is open. */
  public Optional<Event.PermissionAsked> openQuestion(long seq) {
    return snapshot()
        .openQuestion()
        .filter(event -> event.seq() == seq)
        .map(event -> (Event.PermissionAsked) event.body());
  }

  /**
   * Answers the question that the event {@code seq} asked. A call may ask several, so this cannot
   * hit one that the user has not seen (J4). False if it is no longer open.
   */
  @CanIgnoreReturnValue
  public final boolean answerQuestion(long seq, Decision decision) {
    return answerQuestion(seq, decision, null);
  }

  /** The same, with the user's {@code choice} for a question that has choices. */
  @CanIgnoreReturnValue
  public abstract boolean answerQuestion(long seq, Decision decision, @Nullable String choice);

  /** The turn that input would go to. */
  public abstract Optional<TurnId> openTurn();

  /** The latest turn, until it has answered. That is a moment after it stops taking input. */
  public abstract Optional<TurnId> unansweredTurn();

  /**
   * Sends a prompt as typed. With a {@code mode} the prompt becomes the input {@code id} if a turn
   * is open. If that turn stops first, the input is parked (A6).
   */
  public abstract Posting sendOrQueue(List<ContentBlock> prompt, @Nullable Mode mode, InputId id);

  /**
   * Sends a prompt as typed, whether or not a turn is open: if one is, it becomes the steer {@code
   * id}. With the {@code key} of an earlier one it is a retry, which adds nothing (P1 to P7). If
   * the turn stops first, the prompt is handed back; cancel {@link Posting#inserted} to have it
   * parked.
   */
  public abstract Posting post(List<ContentBlock> prompt, @Nullable String key, InputId id);

  /** Adds input to the open turn. When this returns, the input is on disk (A2). */
  public abstract Input submit(Submission submission);

  /** Changes, moves or re-times an input that waits or is parked. */
  public abstract Input edit(Edit edit);

  /** Stops the open turn, if there is one, and parks its input (S1). */
  public abstract void cancel();

  /**
   * Stops the current step of the open turn, which must be {@code turn} if that is given (S3).
   *
   * @return whether the turn goes on with its pending input; if not, it is cancelled
   */
  public abstract boolean interrupt(boolean continueQueued, @Nullable TurnId turn);

  /** What someone who has just opened the session should be told (S4, S6). */
  public abstract List<String> reminders();

  /** The skills that a prompt can call up as slash commands. */
  public abstract List<Skill> skills();

  public abstract Options options();

  /** Changes what is stored with the session, such as the paces of delivery and the effort. */
  public abstract void prefer(UnaryOperator<Preferences> change);

  /** Uses one of {@link Options#models} from the next turn on. */
  public abstract void chooseModel(String name);

  /** Holds until the session is closed; opened again, it has the configured policy. */
  public abstract void setApproval(ApprovalPolicy policy);

  /**
   * Runs {@code work} with nothing else happening in the session. A front hands its receipt to its
   * {@link Feed} in here, so that it goes out before the echo.
   */
  public abstract <T> T inOrder(Supplier<T> work);

  /** The same, for work that has no result. */
  public final void runInOrder(Runnable work) {
    inOrder(
        () -> {
          work.run();
          return true;
        });
  }

  public abstract boolean isClosed();

  @Override
  public abstract void close();

  protected abstract <T> T withInbox(Function<Inbox, T> use);
}
