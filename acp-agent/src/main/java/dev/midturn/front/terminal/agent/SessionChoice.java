package dev.midturn.front.terminal.agent;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.acp.Agent;
import dev.midturn.protocol.acp.ConfigOption;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.id.SessionId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which session to show: a new one, a fork, the latest of the folder, or one by its id. */
public sealed interface SessionChoice {
  /** Blocks until the session is open and its history has been replayed. */
  Opened open(Agent agent, Place place);

  /** The session's folder, and the others that its tools may use. */
  record Place(String cwd, List<String> additionalDirectories) {
    Sessions.New toCreate() {
      return new Sessions.New(cwd, List.of(), more());
    }

    Sessions.Open toOpen(SessionId id) {
      return new Sessions.Open(id, cwd, List.of(), more(), Sessions.OpenMeta.JOIN);
    }

    private @Nullable List<String> more() {
      return additionalDirectories.isEmpty() ? null : additionalDirectories;
    }
  }

  /** {@code guest} if another program has the session open. */
  record Opened(SessionId id, List<ConfigOption> options, boolean guest) {
    static Opened of(Sessions.Created created) {
      return new Opened(
          created.sessionId(), requireNonNullElse(created.configOptions(), List.of()), false);
    }
  }

  record New() implements SessionChoice {
    @Override
    public Opened open(Agent agent, Place place) {
      return Opened.of(agent.newSession(place.toCreate()).join());
    }
  }

  record Fork(SessionId source) implements SessionChoice {
    @Override
    public Opened open(Agent agent, Place place) {
      return Opened.of(agent.forkSession(place.toOpen(source)).join());
    }
  }

  record Named(SessionId id) implements SessionChoice {
    @Override
    public Opened open(Agent agent, Place place) {
      Sessions.Opened opened = agent.loadSession(place.toOpen(id)).join();
      return new Opened(
          id,
          requireNonNullElse(opened.configOptions(), List.of()),
          Sessions.OpenedMeta.isGuest(opened.meta()));
    }
  }

  /** Passes over the sessions of scripts. */
  record Latest() implements SessionChoice {
    @Override
    public Opened open(Agent agent, Place place) {
      return resumable(agent, place.cwd(), "")
          .filter(session -> !session.isHeadless())
          .findFirst()
          .map(session -> new Named(session.sessionId()).open(agent, place))
          .orElseThrow(
              () -> new IllegalStateException("There is no session to continue in " + place.cwd()));
    }
  }

  /**
   * The sessions of a folder, the latest first, but for those that were opened and left, which have
   * no title. It blocks to fetch each page when that is reached.
   */
  static Stream<Sessions.Info> resumable(Agent agent, String cwd, String phrase) {
    Function<Sessions.Query, Sessions.Page> list =
        query -> agent.listSessions(phrase.isBlank() ? query : query.searchingFor(phrase)).join();
    return Stream.iterate(
            Optional.of(list.apply(new Sessions.Query(cwd, null))),
            Optional::isPresent,
            page ->
                page.map(Sessions.Page::nextCursor)
                    .map(cursor -> list.apply(new Sessions.Query(cwd, cursor))))
        .flatMap(page -> page.orElseThrow().sessions().stream())
        .filter(session -> session.title() != null);
  }
}
