package dev.midturn.session.state;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.history.Entry;
import dev.midturn.history.Spending;
import dev.midturn.inbox.Delivery;
import dev.midturn.inbox.StoredSession;
import dev.midturn.inbox.Tables;
import dev.midturn.journal.Journal;
import dev.midturn.journal.JournalEntry;
import dev.midturn.port.Message;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Event;
import dev.midturn.session.ToolRow;
import dev.midturn.session.context.Context;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The conversation that the journal's messages add up to: the model's context, and the calls that
 * have no result. It changes only on the turn's thread, or while there is no turn.
 */
public final class History implements Delivery.Recorder {
  /** A call that has no result yet. */
  public record OpenCall(ToolCallId rowId, Message.Call call) {}

  private final SessionId session;
  private final Journal journal;
  private final QueueWatch queue;

  private final Deque<OpenCall> openCalls = new ArrayDeque<>();
  private long lastNumber;
  private volatile Entry.@Nullable User unanswered;

  /**
   * Null until it is needed, so a session that is only looked at keeps none of its messages in
   * memory.
   */
  @GuardedBy("this")
  private @Nullable Context context;

  private volatile Spending spending;

  public History(StoredSession stored, Journal journal, QueueWatch queue) {
    this.session = stored.id();
    this.journal = journal;
    this.queue = queue;
    this.spending = stored.spending();
    if (journal.lastSeq() > 0) {
      reload();
    } else {
      context = new Context();
    }
  }

  /** Reads the conversation anew, as after going back to an earlier point. */
  public synchronized void reload() {
    context = null;
    unanswered = null;
    openCalls.clear();
    journal.stored().messagesSince(History::isResponse).forEach(this::takeIn);
    lastNumber = journal.stored().lastMessageNumber();
  }

  public synchronized Context context() {
    if (context == null) {
      Context read = new Context();
      Deque<Message.Call> calls = new ArrayDeque<>();
      journal
          .stored()
          .messages(
              message -> {
                read.add(
                    message.entry(),
                    message.entry() instanceof Entry.Result ? calls.remove() : null);
                if (message.entry() instanceof Entry.Assistant response) {
                  calls.addAll(response.message().calls());
                }
              });
      context = read;
    }
    return context;
  }

  /** The last message, if it is the user's and has no answer. */
  public Optional<Entry.User> unanswered() {
    return Optional.ofNullable(unanswered);
  }

  public MessageId nextMessageId() {
    return JournalEntry.Said.messageId(lastNumber + 1);
  }

  /** The row that the call at {@code index} of the next response will have. */
  public ToolCallId nextRowId(int index) {
    return rowId(lastNumber + 1, index);
  }

  public List<OpenCall> openCalls() {
    return List.copyOf(openCalls);
  }

  public Optional<OpenCall> firstOpenCall() {
    return Optional.ofNullable(openCalls.peek());
  }

  public Spending spending() {
    return spending;
  }

  /** Adds to the session's total, which is stored with the next entry. */
  public synchronized void charge(Spending more) {
    spending = spending.plus(more);
  }

  public void append(Entry entry) {
    append(entry, tables -> {});
  }

  /** As {@link #append(Entry)}, with a change {@code alongside} in the same transaction. */
  public void append(Entry entry, Consumer<Tables> alongside) {
    journal.commit(
        (tables, batch) -> {
          alongside.accept(tables);
          tables.sessions().touch(session, spending);
          add(List.of(entry), batch);
          return true;
        });
  }

  /** Clients hear that input has left the queue before they hear its echo. */
  @Override
  public <T> T record(BiFunction<Tables, Consumer<Entry>, T> change) {
    return journal.commit(
        (tables, batch) -> {
          List<Entry> entries = new ArrayList<>();
          T result = change.apply(tables, entries::add);
          if (!entries.isEmpty()) {
            queue.reportIn(tables, batch);
            add(entries, batch);
          }
          return result;
        });
  }

  private void add(List<Entry> entries, Journal.Batch batch) {
    long number = lastNumber;
    Iterator<OpenCall> unanswered = openCalls.iterator();
    for (Entry entry : entries) {
      Message.Call call = entry instanceof Entry.Result ? unanswered.next().call() : null;
      if (call != null && number > lastNumber) {
        // Of calls that are held together, only the first has got as far as being proposed.
        batch.add(
            new Event.ToolProposed(
                ToolRow.finished(call.name(), call.arguments(), (Entry.Result) entry).row()));
      }
      JournalEntry.Said message = JournalEntry.Said.of(++number, entry, call);
      batch.add(message);
      batch.onCommit(() -> takeIn(message));
    }
  }

  private static ToolCallId rowId(long message, int index) {
    return new ToolCallId("call_" + message + "_" + index);
  }

  private static boolean isResponse(Entry entry) {
    return entry instanceof Entry.Assistant response && !response.message().isEmpty();
  }

  private synchronized void takeIn(JournalEntry.Said message) {
    lastNumber = message.number();
    Entry entry = message.entry();
    Message.Call answered = entry instanceof Entry.Result ? openCalls.remove().call() : null;
    if (context != null) {
      context.add(entry, answered);
    }
    if (entry instanceof Entry.User user) {
      unanswered = user;
    } else if (entry instanceof Entry.Shell || isResponse(entry)) {
      unanswered = null;
    }
    if (entry instanceof Entry.Assistant response) {
      for (Message.Call call : response.message().calls()) {
        openCalls.add(new OpenCall(rowId(lastNumber, openCalls.size()), call));
      }
    }
  }
}
