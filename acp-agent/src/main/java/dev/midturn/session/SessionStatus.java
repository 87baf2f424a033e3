package dev.midturn.session;

import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.journal.StoredJournal;
import java.util.ArrayList;
import java.util.List;

/** What a stored session is doing, in whichever process. */
public record SessionStatus(State state, boolean owned) {
  public enum State {
    IDLE,
    RUNNING,
    /** A question is open. */
    WAITING
  }

  /** The status of each of the {@code sessions}, in their order. */
  public static List<SessionStatus> of(Store store, List<StoredSession> sessions) {
    List<Boolean> owned =
        store.writeUnsynced(
            tables -> sessions.stream().map(it -> tables.hasOwner(it.id())).toList());
    List<SessionStatus> statuses = new ArrayList<>();
    for (int i = 0; i < sessions.size(); i++) {
      StoredSession session = sessions.get(i);
      boolean running = owned.get(i) && session.openTurn() != null;
      statuses.add(
          new SessionStatus(
              running ? stateOfTurn(new StoredJournal(store, session.id())) : State.IDLE,
              owned.get(i)));
    }
    return statuses;
  }

  private static State stateOfTurn(StoredJournal journal) {
    return journal.openQuestion(Long.MAX_VALUE).isPresent() ? State.WAITING : State.RUNNING;
  }
}
