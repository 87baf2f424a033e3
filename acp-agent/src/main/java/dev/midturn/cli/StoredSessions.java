package dev.midturn.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.midturn.config.Home;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.SessionStatus;
import dev.midturn.store.SqliteStore;
import dev.midturn.tool.file.Places;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the session that a command from outside means (A7). */
final class StoredSessions implements AutoCloseable {
  private static final String SEVERAL_RUNNING = "Several turns are running here";

  private static final Path HERE = Places.realOrSame(Path.of("").toAbsolutePath());

  private final Store store;

  StoredSessions() {
    this(Home.of(System.getenv()));
  }

  StoredSessions(Home home) {
    this.store = new SqliteStore(home.dataDir(), home.cacheDir());
  }

  Inbox inbox(SessionId id) {
    return new Inbox(store, id);
  }

  /** Latest activity first. A turn shows as open only if its owner is alive. */
  List<StoredSession> all() {
    var unused = running();
    return store.read(tables -> tables.sessions().list(null, null, Integer.MAX_VALUE));
  }

  /** The one running turn whose workspace contains the current folder, if there is any. */
  Optional<SessionId> runningHere() {

    Map<SessionId, Path> running = running();
    running.values().removeIf(workspace -> !HERE.startsWith(workspace));
    return theOne(List.copyOf(running.keySet()), SEVERAL_RUNNING);
  }

  /** The session of this folder that has accepted {@code id}, so that a retry goes to it. */
  Optional<SessionId> holderOf(InputId id) {
    List<SessionId> holders = store.read(tables -> tables.inputs().sessionsWith(id));
    return theOne(
        ids(stored(holders).filter(StoredSessions::isHere)),
        "Several sessions here have an input " + id);
  }

  /** The running session of this folder, or else its latest with pending input, or its latest. */
  SessionId currentHere() {
    List<StoredSession> sessions = all().stream().filter(StoredSessions::isHere).toList();
    List<SessionId> here = ids(sessions.stream());
    return theOne(ids(sessions.stream().filter(it -> it.openTurn() != null)), SEVERAL_RUNNING)
        .or(() -> here.stream().filter(id -> pendingCount(id) > 0).findFirst())
        .or(() -> here.stream().findFirst())
        .orElseThrow(
            () ->
                new Refusal(
                    Refusal.Reason.UNKNOWN_SESSION,
                    "No session works in this folder; `midturn sessions` lists them all"));
  }

  SessionStatus.State stateOf(StoredSession session) {
    return session.openTurn() == null
        ? SessionStatus.State.IDLE
        : SessionStatus.of(store, List.of(session)).get(0).state();
  }

  int pendingCount(SessionId id) {
    return store.read(tables -> tables.inputs().pendingCount(id));
  }

  static String describe(StoredSession session) {
    return String.format(
        "%-20s  %tF %<tR  %s  %s",
        session.id(),
        session.updatedAt().atZone(ZoneId.systemDefault()),
        session.workspace(),
        requireNonNullElse(session.title(), "(empty)"));
  }

  @Override
  public void close() {
    store.close();
  }

  /** Asking for a queue is what ends the turn of an owner that has died. */
  private Map<SessionId, Path> running() {
    Map<SessionId, Path> workspaces = store.read(tables -> tables.sessions().withOpenTurn());
    workspaces.keySet().removeIf(id -> inbox(id).queue().openTurn() == null);
    return workspaces;
  }

  private Optional<SessionId> theOne(List<SessionId> candidates, String ambiguity) {
    if (candidates.size() > 1) {
      throw Refusal.invalid(
          ambiguity
              + "; choose one with --session:\n"
              + stored(candidates).map(StoredSessions::describe).collect(joining("\n")));
    }
    return candidates.stream().findFirst();
  }

  private Stream<StoredSession> stored(List<SessionId> ids) {
    return ids.stream().flatMap(id -> store.read(tables -> tables.sessions().find(id)).stream());
  }

  private static List<SessionId> ids(Stream<StoredSession> sessions) {
    return sessions.map(StoredSession::id).toList();
  }

  private static boolean isHere(StoredSession session) {
    return HERE.startsWith(session.workspace());
  }
}
