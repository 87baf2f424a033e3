package dev.midturn.front.acp.view;

import dev.midturn.inbox.Child;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.ChildStatus;
import dev.midturn.session.Event;
import java.util.List;
import java.util.Optional;

/** How one client is shown the children of one session. It is called on that session's feed. */
interface ChildDisplay {
  void started(Child child, boolean replayed);

  /** {@code descendants} are all that work just now. */
  void atWork(List<ChildStatus> descendants);

  void ended(ChildStatus child);

  default void said(Event.AgentMessage message) {}

  /** The rows of the session's jobs have been drawn anew. */
  default void jobsRedrawn() {}

  /** A replay begins, so the client may have forgotten all that it was shown. */
  default void reset() {}

  /** The view of a descendant, if the client has one. Any thread may ask. */
  default Optional<SessionView> viewOf(SessionId descendant) {
    return Optional.empty();
  }

  /** The client has gone. Any thread may say so. */
  default void close() {}
}
