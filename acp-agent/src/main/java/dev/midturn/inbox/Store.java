package dev.midturn.inbox;

import dev.midturn.protocol.id.SessionId;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Durable state shared by all of a user's processes. When it cannot be read or written, a method
 * throws a {@link Refusal} for {@link Refusal.Reason#STORE_UNAVAILABLE} and has changed nothing.
 * Work may run on another caller's thread, so it must use nothing but its tables.
 */
public interface Store extends AutoCloseable {
  /** Runs {@code work} on one consistent snapshot. */
  <T> T read(Function<Tables, T> work);

  /** Runs {@code work} with all other writers shut out, and returns once it is synced to disk. */
  <T> T write(Function<Tables, T> work);

  /**
   * As {@link #write}, but quicker: the change outlives the process at once, and a power cut only
   * from the next sync.
   */
  <T> T writeUnsynced(Function<Tables, T> work);

  default void change(Consumer<Tables> work) {
    var unused = write(withResult(work));
  }

  default void changeUnsynced(Consumer<Tables> work) {
    var unused = writeUnsynced(withResult(work));
  }

  /** Returns once nothing that has been deleted can be found in the store's files. */
  void eraseRemains();

  /** Whether this process owns the session. */
  boolean owns(SessionId id);

  /** Gives up the session, if this process owns it. */
  void release(SessionId id);

  @Override
  void close();

  private static Function<Tables, Boolean> withResult(Consumer<Tables> work) {
    return tables -> {
      work.accept(tables);
      return true;
    };
  }
}
