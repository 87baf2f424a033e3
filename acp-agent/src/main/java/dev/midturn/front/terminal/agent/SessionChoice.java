package dev.midturn.front.terminal.agent;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.acp.Agent;
import dev.midturn.protocol.acp.ConfigOption;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.id.SessionId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which session to show: a new one, the latest of the folder, or one by its id. */
public sealed interface SessionChoice {
  /** Blocks until the session is open and its history has been replayed. */
  Opened open(Agent agent, String cwd);

  /** {@code guest} if another program has the session open. */
  record Opened(SessionId id, List<ConfigOption> options, boolean guest) {}

  record New() implements SessionChoice {
    @Override
    public Opened open(Agent agent, String cwd) {
      Sessions.Created created = agent.newSession(new Sessions.New(cwd, List.of())).join();
      return new Opened(
          created.sessionId(), requireNonNullElse(created.configOptions(), List.of()), false);
    }
  }

  record Named(SessionId id) implements SessionChoice {
    @Override
    public Opened open(Agent agent, String cwd) {
      Sessions.Opened opened =
          agent
              .loadSession(new Sessions.Open(id, cwd, List.of(), null, Sessions.OpenMeta.JOIN))
              .join();
      return new Opened(
          id,
          requireNonNullElse(opened.configOptions(), List.of()),
          Sessions.OpenedMeta.isGuest(opened.meta()));
    }
  }

  /** Passes over the sessions of scripts. */
  record Latest() implements SessionChoice {
    @Override
    public Opened open(Agent agent, String cwd) {
      return resumable(agent, cwd)
          .filter(session -> !session.isHeadless())
          .findFirst()
          .map(session -> new Named(session.sessionId()).open(agent, cwd))
          .orElseThrow(
              () -> new IllegalStateException("There is no session to continue in " + cwd));
    }
  }

  /**
   * The sessions of a folder, the latest first, but for those that were opened and left, which have
   * no title. It blocks to fetch each page when that is reached.
   */
  static Stream<Sessions.Info> resumable(Agent agent, String cwd) {
    return Stream.iterate(
            Optional.of(agent.listSessions(new Sessions.Query(cwd, null)).join()),
            Optional::isPresent,
            page ->
                page.map(Sessions.Page::nextCursor)
                    .map(cursor -> agent.listSessions(new Sessions.Query(cwd, cursor)).join()))
        .flatMap(page -> page.orElseThrow().sessions().stream())
        .filter(session -> session.title() != null);
  }
}
