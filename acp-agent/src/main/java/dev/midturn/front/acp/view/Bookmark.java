package dev.midturn.front.acp.view;

import dev.midturn.front.acp.Peer;
import dev.midturn.protocol.acp.JournalPosition;
import dev.midturn.protocol.id.SessionId;
import org.jspecify.annotations.Nullable;

/** Names the session of an update and, to a client that keeps it, its place in the journal. */
public final class Bookmark {
  private static final long NOWHERE = -1;

  private final Peer peer;
  private final SessionId session;
  private final boolean kept;
  private long seq = NOWHERE;

  Bookmark(Peer peer, SessionId session, boolean kept) {
    this.peer = peer;
    this.session = session;
    this.kept = kept;
  }

  public SessionId session() {
    return session;
  }

  public JournalPosition.@Nullable Meta position() {
    return seq == NOWHERE ? null : JournalPosition.Meta.at(seq);
  }

  /** The position for each but the last of the updates that one event takes. */
  public JournalPosition.@Nullable Meta partWay() {
    return seq == NOWHERE ? null : JournalPosition.Meta.within(seq);
  }

  /** Tells the client that it has moved on without an update. */
  public void tell() {
    JournalPosition.Meta position = position();
    if (position != null) {
      peer.as(JournalPosition.Listener.class).moved(new JournalPosition.Moved(session, position));
    }
  }

  /** From now on updates say that the client has reached the event {@code seq}. */
  void reach(long seq) {
    if (kept) {
      this.seq = seq;
    }
  }
}
