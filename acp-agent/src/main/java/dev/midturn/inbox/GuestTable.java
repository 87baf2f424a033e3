package dev.midturn.inbox;

import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Id;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The processes that have joined a session of another's, and the letters between each and the
 * owner. Letters are records, which are stored as JSON.
 */
public interface GuestTable {
  /** Names one guest of one session. */
  record GuestId(String value) implements Id {}

  /** {@code hasAsked} if letters wait for the owner. */
  record Presence(GuestId guest, SessionId session, boolean hasAsked) {}

  /** Who a letter is for. */
  enum Addressee {
    OWNER,
    GUEST
  }

  /** Registers this process, for as long as it lives. Only in a write transaction. */
  GuestId add(SessionId session);

  /** Removes a guest with its letters. Only in a write transaction. */
  void remove(GuestId guest);

  /** Removes the guests whose processes have ended. Only in a write transaction. */
  void removeDead();

  List<Presence> all();

  /** With a {@code topic}, the letter replaces an unread one about the same. */
  void send(GuestId guest, Addressee to, @Nullable String topic, Record letter);

  boolean hasLetters(GuestId guest, Addressee to);

  /** Removes and returns the letters, oldest first. */
  <T> List<T> take(GuestId guest, Addressee to, Class<T> type);
}
