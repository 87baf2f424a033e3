package dev.midturn.inbox;

import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which sessions are the children of which, and how far each has got. */
public interface ChildTable {
  enum Stage {
    WORKING,
    /** Its parent's model has yet to be given its report. */
    ENDED,
    REPORTED
  }

  void add(Child child);

  Optional<Child> find(SessionId id);

  /** Oldest first. */
  List<Child> of(SessionId parent);

  List<Child> of(SessionId parent, Stage stage);

  void moveTo(SessionId id, Stage stage);

  /** The descendants of {@code session} that have an open turn, each with that turn. */
  Map<SessionId, TurnId> runningBelow(SessionId session);
}
