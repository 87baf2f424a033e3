package dev.midturn.session;

import dev.midturn.history.JournalRow;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.journal.JournalEntry;
import dev.midturn.journal.StoredJournal;
import dev.midturn.protocol.id.SessionId;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies a conversation into a session of its own. The queue, the goal and the checkpoints stay
 * behind.
 */
final class Forks {
  private Forks() {}

  static SessionId copy(Store store, StoredSession source) {
    List<JournalRow<JournalEntry>> messages = new ArrayList<>();
    new StoredJournal(store, source.id()).alongPath(List.of(JournalEntry.SAID), messages::add);
    return store.write(
        tables -> {
          if (tables.sessions().openTurn(source.id()).isPresent() && tables.hasOwner(source.id())) {
            throw new Refusal(
                Refusal.Reason.TURN_IN_PROGRESS,
                "A turn is running. Fork the session when it has ended");
          }
          SessionId fork =
              tables.sessions().create(source.workspace(), source.limits(), source.preferences());
          if (source.title() != null) {
            tables.sessions().setTitle(fork, "Fork of " + source.title());
          }
          long seq = 0;
          for (JournalRow<JournalEntry> message : messages) {
            JournalRow<JournalEntry> copy =
                message.entry().after(seq, message.at(), message.turn());
            tables.journal().add(fork, copy);
            seq = copy.seq();
          }
          return fork;
        });
  }
}
