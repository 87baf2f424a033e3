package dev.midturn.inbox;

import dev.midturn.history.Entry;
import dev.midturn.history.Goal;
import dev.midturn.history.JournalRow;
import dev.midturn.history.Spending;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The store's contents, for the length of one transaction. */
public interface Tables {
  SessionTable sessions();

  InputTable inputs();

  OpeningTable openings();

  PromptKeyTable promptKeys();

  JournalTable journal();

  GuestTable guests();

  ChildTable children();

  /** Makes this process the session's owner unless it has one. Only in a write transaction (A7). */
  boolean tryOwn(SessionId id);

  /** Whether any living process owns the session. Only in a write transaction (A7). */
  boolean hasOwner(SessionId id);

  /** A number that changes when another process commits, and at no other time. */
  long outsideCommits();

  /** All that decides whether a session takes one more input. */
  record Room(
      @Nullable TurnId openTurn,
      Limits limits,
      Timing steerTiming,
      long receipts,
      int pending,
      long pendingBytes) {}

  /** An input as it was first sent, which is what a retry of it repeats. */
  record Original(Mode mode, List<ContentBlock> content) {}

  interface SessionTable {
    SessionId create(Path workspace, Limits limits, Preferences preferences);

    Optional<StoredSession> find(SessionId id);

    /** Latest activity first, without children; with a {@code workspace}, only its sessions. */
    List<StoredSession> list(
        @Nullable Path workspace, StoredSession.@Nullable Position after, int limit);

    boolean exists(SessionId id);

    default void require(SessionId id) {
      if (!exists(id)) {
        throw Refusal.unknownSession(id);
      }
    }

    /** Each with its workspace, latest activity first, without children. */
    Map<SessionId, Path> withOpenTurn();

    Optional<TurnId> openTurn(SessionId id);

    /** The session must exist. */
    Preferences preferences(SessionId id);

    void setOpenTurn(SessionId id, @Nullable TurnId turn);

    /** Records how the new owner runs the session. */
    void adopt(SessionId id, Path workspace, Limits limits, Timing steerTiming);

    /** Holds until the session is next adopted. */
    void markHeadless(SessionId id);

    void setTitle(SessionId id, String title);

    void setPreferences(SessionId id, Preferences preferences);

    void setGoal(SessionId id, @Nullable Goal goal);

    /** Records activity now, and the total spent so far. */
    void touch(SessionId id, Spending spending);

    /** Removes the session with its history, its inputs and its descendants. */
    void delete(SessionId id);
  }

  interface InputTable {
    Optional<Input> find(SessionId session, InputId id);

    /** The sessions that have an input of this id. */
    List<SessionId> sessionsWith(InputId id);

    List<ContentBlock> content(SessionId session, InputId id);

    Original original(SessionId session, InputId id);

    /** In the order of the queue: that of arrival, but for what has been moved. */
    List<Input> pending(SessionId session);

    int pendingCount(SessionId session);

    /** The session must exist. */
    Room room(SessionId session);

    /** The last ordinal given out, which is also the number of receipts. */
    long lastOrdinal(SessionId session);

    /** A counter that rises with every change to the session's inputs. */
    long version(SessionId session);

    /** The inputs that changed after {@code version}, in arrival order. */
    List<Input> changedSince(SessionId session, long version);

    void add(SessionId session, Input input, List<ContentBlock> content);

    void update(SessionId session, Input input);

    /** Stores {@code edited}, and new content if there is any. Its original is kept. */
    void edit(SessionId session, Input edited, @Nullable List<ContentBlock> content);

    /** Puts the pending inputs, all of which {@code order} names, in that order. */
    void reorder(SessionId session, List<InputId> order);
  }

  /** The prompts of turns that are open and have not started. */
  interface OpeningTable {
    void hold(SessionId session, TurnId turn, Entry opening);

    /** Removes and returns, oldest first, what is held up to {@code turn}, or with null all. */
    List<Entry> take(SessionId session, @Nullable TurnId turn);
  }

  /** The prompts that were sent with a key, by which a retry is known. */
  interface PromptKeyTable {
    void put(SessionId session, String key, KeyedPrompt prompt);

    Optional<KeyedPrompt> find(SessionId session, String key);
  }

  /** Entries are records, which are stored as JSON. */
  interface JournalTable {
    long lastSeq(SessionId session);

    void add(SessionId session, JournalRow<?> row);

    /** Adds a row that leaves nothing behind when {@link #removeAfter} takes it back. */
    void addProvisional(SessionId session, JournalRow<?> row);

    void removeAfter(SessionId session, long seq);

    /**
     * The first rows in a range, as many as take little memory. With no {@code kinds}, of any kind.
     */
    <T> List<JournalRow<T>> page(
        SessionId session, long after, long upTo, List<String> kinds, Class<T> type);

    /** As {@link #page}, of the rows whose {@code entry} is of one of the {@code entryKinds}. */
    <T> List<JournalRow<T>> pageOfEntries(
        SessionId session,
        long after,
        long upTo,
        String kind,
        List<String> entryKinds,
        Class<T> type);

    <T> Optional<JournalRow<T>> last(SessionId session, String kind, long upTo, Class<T> type);
  }
}
