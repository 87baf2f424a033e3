package dev.midturn.terminal;

import dev.midturn.protocol.acp.Agent;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.id.SessionId;
import java.util.List;

/** Which session to show: a new one, the latest of the folder, or one by its id. */
public sealed interface Opening {
  /** Blocks until the session is open and its history has been replayed. */
  Sessions.Created open(Agent agent, String cwd);

  record New() implements Opening {
    @Override
    public Sessions.Created open(Agent agent, String cwd) {
      return agent.newSession(new Sessions.New(cwd, List.of())).join();
    }
  }

  record Named(SessionId id) implements Opening {
    @Override
    public Sessions.Created open(Agent agent, String cwd) {
      return new Sessions.Created(
          id, agent.loadSession(new Sessions.Open(id, cwd, List.of())).join().configOptions());
    }
  }

  /** Passes over sessions that were opened and left, which have no title. */
  record Latest() implements Opening {
    @Override
    public Sessions.Created open(Agent agent, String cwd) {
      String cursor = null;
      do {
        Sessions.Page page = agent.listSessions(new Sessions.Query(cwd, cursor)).join();
        for (Sessions.Info session : page.sessions()) {
          if (session.title() != null) {
            return new Named(session.sessionId()).open(agent, cwd);
          }
        }
        cursor = page.nextCursor();
      } while (cursor != null);
      throw new IllegalStateException("There is no session to continue in " + cwd);
    }
  }
}
