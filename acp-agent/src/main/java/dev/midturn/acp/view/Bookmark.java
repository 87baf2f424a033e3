package dev.midturn.acp.view;

import dev.midturn.acp.Peer;
import dev.midturn.acp.Scope;
import dev.midturn.protocol.acp.JournalPosition;
import dev.midturn.protocol.id.SessionId;
import org.jspecify.annotations.Nullable;

/** Names the session of an update and, to a client that keeps it, its place in the journal. */
public final class Bookmark {
  private final Peer peer;
  private final SessionId session;
  private final boolean kept;
  private JournalPosition.@Nullable Meta position;

  Bookmark(Peer peer, SessionId session, Scope scope) {
    this.peer = peer;
    this.session = session;
    this.kept = scope instanceof Scope.Served served && served.keepsPosition();
  }

  public SessionId session() {
    return session;
  }

  public JournalPosition.@Nullable Meta position() {
    return position;
  }

  /** Tells the client that it has moved on without an update. */
  public void tell() {
    if (position != null) {
      peer.as(JournalPosition.Listener.class).moved(new JournalPosition.Moved(session, position));
    }
  }

  /** From now on updates say that the client has reached the event {@code seq}. */
  void reach(long seq) {
    if (kept) {
      position = JournalPosition.Meta.at(seq);
    }
  }
}
