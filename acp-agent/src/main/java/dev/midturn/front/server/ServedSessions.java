package dev.midturn.front.server;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.StoredSession;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.Session;
import dev.midturn.session.SessionHost;
import dev.midturn.session.Turn;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The sessions of the served workspace: opens them when they are asked for. */
public record ServedSessions(SessionHost host, ServerConfig config) {
  public Session create() {
    return host.create(Workspace.at(config.workspace()));
  }

  public Session open(SessionId id) {
    return find(id).orElseGet(() -> host.open(stored(id).id(), Workspace.at(config.workspace())));
  }

  /** The session, if it is open here. Every open session belongs to the served workspace. */
  public Optional<Session> find(SessionId id) {
    return host.use(id);
  }

  /** Refuses a session of another workspace as it does an unknown one. */
  @CanIgnoreReturnValue
  public StoredSession stored(SessionId id) {
    return host.stored(id)
        .filter(it -> it.workspace().equals(config.workspace()))
        .orElseThrow(() -> Refusal.unknownSession(id));
  }

  /** Latest activity first. */
  public List<StoredSession> list() {
    return host.list(config.workspace(), null, Integer.MAX_VALUE);
  }

  /** Starts a turn whose questions expire, as zcoder's and tansr's protocols say that they do. */
  public Turn startTurn(Session session, Supplier<Turn> start) {
    return session.inOrder(
        () -> {
          Turn turn = start.get();
          if (!turn.outcome().isDone()) {
            session.limitQuestions(turn.id(), config.permissionTimeout());
          }
          return turn;
        });
  }
}
