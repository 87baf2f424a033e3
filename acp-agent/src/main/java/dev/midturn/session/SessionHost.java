package dev.midturn.session;

import dev.midturn.concurrent.Daemons;
import dev.midturn.inbox.Child;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Preferences;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.StoredSession;
import dev.midturn.inbox.TurnEnds;
import dev.midturn.journal.StoredJournal;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.Toolbox;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.child.ChildSession;
import dev.midturn.session.guest.Guest;
import dev.midturn.session.guest.HandOverRequest;
import dev.midturn.session.state.SessionSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The sessions of one process: creates, opens and closes them, and watches the store for them. */
public final class SessionHost implements AutoCloseable {
  /** How long a dying owner has to exit (S8). */
  private static final Duration OWNER_TIMEOUT = Duration.ofSeconds(2);

  /** How long another thread of this process has to finish opening or closing a session. */
  private static final Duration OWN_TIMEOUT = Duration.ofSeconds(30);

  /** A server with many sessions would spend more on getting each ready than that saves. */
  private static final int MAX_PREPARED = 3;

  private static final Duration LOCK_RETRY = Duration.ofMillis(20);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(1);

  private final Store store;
  private final ModelCatalog models;
  private final Toolbox.Factory toolboxes;
  private final Checkpoints.Keeper checkpoints;
  private final SessionConfig config;
  private final Clock clock;
  private final Executor feeds = Executors.newCachedThreadPool(Daemons.named("feed"));
  private final Map<SessionId, Session> open = new ConcurrentHashMap<>();
  private final Set<Guest> guests = ConcurrentHashMap.newKeySet();
  private final SessionParts.Services services;
  private final StorePoller poller;
  private final AtomicBoolean warmedUp = new AtomicBoolean();
  private final AbortSignal closing = new AbortSignal();
  private volatile boolean givesWay;

  /** Closing the host closes {@code store} too. */
  public SessionHost(
      Store store, ModelCatalog models, Toolbox.Factory toolboxes, SessionConfig config) {
    this(store, models, toolboxes, Checkpoints.Keeper.NONE, config, Clock.systemUTC());
  }

  public SessionHost(
      Store store,
      ModelCatalog models,
      Toolbox.Factory toolboxes,
      Checkpoints.Keeper checkpoints,
      SessionConfig config,
      Clock clock) {
    this.checkpoints = checkpoints;
    this.clock = clock;
    this.store = store;
    this.models = models;
    this.toolboxes = toolboxes;
    this.config = config;
    this.services = new SessionParts.Services(store, models, config, clock, this::openChild);
    this.poller = new StorePoller(store, open, this::hasGuests);
  }

  /** The models on offer, the default first; empty if none is configured. */
  public List<String> modelNames() {
    return models.names();
  }

  /** Creates a session, which is stored at once. */
  public Session create(Workspace workspace) {
    prepareModel();
    Path root = realFolder(workspace.root());
    Preferences preferences = Preferences.DEFAULT.withModel(models.choose(models.names().get(0)));
    return open(
        store.write(tables -> tables.sessions().create(root, config.limits(), preferences)),
        workspace);
  }

  /**
   * Opens a stored session in {@code workspace}, or returns it if it is open here already. If
   * another process owns it, this waits two seconds for that one to end.
   */
  public Session open(SessionId id, Workspace workspace) {
    prepareModel();
    Path root = realFolder(workspace.root());
    Optional<Session> atOnce = tryOpen(id, root, workspace);
    if (atOnce.isPresent()) {
      return atOnce.get();
    }
    Instant asked = clock.instant();
    try (HandOverRequest request = store.owns(id) ? null : new HandOverRequest(store, id)) {
      while (clock.instant().isBefore(asked.plus(store.owns(id) ? OWN_TIMEOUT : OWNER_TIMEOUT))
          && pause()) {
        Optional<Session> session = tryOpen(id, root, workspace);
        if (session.isPresent()) {
          return session.get();
        }
      }
    }
    throw inUse(id);
  }

  private Optional<Session> tryOpen(SessionId id, Path root, Workspace workspace) {
    Session live = use(id).orElse(null);
    if (live != null && !live.workspace().equals(root)) {
      throw Refusal.invalid("The session is open in " + live.workspace() + ", not in " + root);
    }
    return live == null ? tryTakeOver(id, root, workspace) : Optional.of(live);
  }

  /**
   * From now on, a session that is opened here closes when another process wants to open it, unless
   * a turn or a job runs. That suits a host whose clients can go on as guests.
   */
  public void giveWayWhenIdle() {
    givesWay = true;
  }

  /** As {@link #open}, but empty at once if another process owns the session. */
  public Optional<Session> openIfFree(SessionId id, Workspace workspace) {
    prepareModel();
    return use(id).or(() -> tryTakeOver(id, realFolder(workspace.root()), workspace));
  }

  /** Stores a copy of a session's conversation as a new session, which is not opened. */
  public SessionId fork(SessionId id) {
    requireRoot(id);
    return Forks.copy(store, require(id));
  }

  /** Joins a session without owning it, whether or not another process does (J1). */
  public Guest join(SessionId id) {
    StoredSession stored = require(id);
    requireModel();
    Options options = new SessionSettings(store, stored, models).options(config.approval());
    Guest guest = Guest.join(store, id, options, clock, feeds);
    guests.add(guest);
    return guest;
  }

  /** The children of a session, oldest first, whichever process has it open. */
  public List<ChildStatus> children(SessionId parent) {
    return store.read(tables -> tables.children().of(parent)).stream()
        .map(child -> ChildStatus.stored(store, child))
        .toList();
  }

  /** The descendants that work just now, whichever process has them open. */
  public List<ChildStatus> childrenAtWork(SessionId session) {
    return find(session)
        .map(Session::childrenAtWork)
        .orElseGet(
            () ->
                store.read(tables -> tables.children().runningBelow(session)).keySet().stream()
                    .flatMap(id -> child(id).stream())
                    .toList());
  }

  /** A child as this process has it open, or else as a {@link Guest}, which the caller closes. */
  public SessionHandle watch(SessionId child) {
    return find(child).map(SessionHandle.class::cast).orElseGet(() -> join(child));
  }

  /** The status of a session that is a child; empty for any other. */
  public Optional<ChildStatus> child(SessionId id) {
    return asChild(id).map(child -> ChildStatus.stored(store, child));
  }

  /** The session at the top of the tree that {@code id} is in, which may be that one itself. */
  public SessionId rootOf(SessionId id) {
    return asChild(id).map(child -> rootOf(child.parent())).orElse(id);
  }

  /** Refuses a child, which is opened, forked and deleted only with its parent (C8). */
  public void requireRoot(SessionId id) {
    if (asChild(id).isPresent()) {
      throw Refusal.invalid(
          "Session " + id + " is a child agent. It belongs to the session " + rootOf(id));
    }
  }

  /** What each of the {@code sessions} is doing, whichever process has it open. */
  public List<SessionStatus> statusOf(List<StoredSession> sessions) {
    return SessionStatus.of(store, sessions);
  }

  /** Has a person's {@code --continue} pass over the session, until something else opens it. */
  public void markHeadless(Session session) {
    store.changeUnsynced(tables -> tables.sessions().markHeadless(session.id()));
  }

  /** The session, if it is open in this process. A child is open while it works. */
  public Optional<Session> find(SessionId id) {
    return Optional.ofNullable(open.get(id));
  }

  /** As {@link #find}, for a request that will use a root: it is not idle from now on. */
  public Optional<Session> use(SessionId id) {
    return Optional.ofNullable(
            open.computeIfPresent(
                id,
                (key, session) -> {
                  session.touch();
                  return session;
                }))
        .filter(session -> !session.isChild());
  }

  /**
   * Closes sessions that have been idle for {@code limit}, longest first, until only {@code spared}
   * are open.
   */
  public void closeIdle(Duration limit, int spared) {
    IdleSessions.close(open, clock.instant().minus(limit), spared);
  }

  public Clock clock() {
    return clock;
  }

  public List<Session> openSessions() {
    return open.values().stream().filter(session -> !session.isChild()).toList();
  }

  public Optional<StoredSession> stored(SessionId id) {
    return store.read(tables -> tables.sessions().find(id));
  }

  /** As {@link #stored}, but refuses an unknown session. */
  public StoredSession require(SessionId id) {
    return stored(id).orElseThrow(() -> Refusal.unknownSession(id));
  }

  /**
   * Stored sessions, latest activity first; with a {@code workspace}, only those of that folder.
   */
  public List<StoredSession> list(
      @Nullable Path workspace, StoredSession.@Nullable Position after, int limit) {
    if (workspace != null && !Files.isDirectory(workspace)) {
      return List.of();
    }
    Path root = workspace == null ? null : realFolder(workspace);
    return store.read(tables -> tables.sessions().list(root, after, limit));
  }

  /** Plays a session's history to {@code listener} without opening it. */
  public void replay(SessionId id, Consumer<Event> listener) {
    journal(id).replay(0, Long.MAX_VALUE, listener);
  }

  /** What the store has of a session's journal, whichever process owns it. */
  public StoredJournal journal(SessionId id) {
    return new StoredJournal(store, id);
  }

  /** What a session has changed in files, whichever process owns it. */
  public ChangeHistory changes(SessionId id) {
    Path workspace = require(id).workspace();
    List<Path> others = find(id).map(Session::additionalRoots).orElse(List.of());
    return new ChangeHistory(journal(id), checkpoints.open(id, workspace, others));
  }

  /** The queue of a session, whichever process owns it (A7). */
  public Inbox inbox(SessionId id) {
    return new Inbox(store, id);
  }

  /** Names a session, open or not, and returns the title as it is stored: one short line. */
  public String rename(SessionId id, String wanted) {
    return Titles.set(store, id, find(id).orElse(null), wanted);
  }

  /** Removes a session, and leaves none of its text on disk. An unknown one is removed already. */
  public void delete(SessionId id) {
    requireRoot(id);
    find(id).ifPresent(Session::close);
    store.change(
        tables -> {
          if (tables.sessions().exists(id) && tables.hasOwner(id)) {
            throw inUse(id);
          }
          tables.sessions().delete(id);
        });
    store.eraseRemains();
    try {
      checkpoints.forget(id);
    } catch (Checkpoints.Unavailable e) {
      throw Refusal.unavailable(
          "The session is deleted, but not its checkpoints: "
              + e.getMessage()
              + ". Delete it again",
          e);
    }
  }

  /** Closes all sessions side by side, then the store. */
  @Override
  public void close() {
    stopWaiting();
    poller.close();
    guests.forEach(Guest::close);
    CompletableFuture.allOf(
            open.values().stream().map(Session::beginClosing).toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, CLOSE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .join();
    store.close();
  }

  /** Makes every wait for another owner give up, because this process is about to end. */
  public void stopWaiting() {
    closing.raise();
  }

  private Optional<Child> asChild(SessionId id) {
    return store.read(tables -> tables.children().find(id));
  }

  private Optional<Session> tryTakeOver(SessionId id, Path root, Workspace workspace) {
    requireRoot(id);
    return tryOwn(id, root, stored -> openRoot(stored, workspace));
  }

  private Session openRoot(StoredSession stored, Workspace workspace) {
    List<Path> roots = workspace.additionalRoots();
    Checkpoints own = checkpoints.open(stored.id(), stored.workspace(), roots);
    SessionParts parts = assemble(stored, toolboxes.open(workspace), own, null);
    if (open.size() < MAX_PREPARED) {
      parts.prepare(stored.workspace());
    }
    return register(stored, roots, parts);
  }

  /** A child's changes are recorded by its root, so it has no checkpoints of its own (C6). */
  private ChildSession openChild(SessionParts.Descent descent) {
    Child child = descent.child();
    Path root = stored(child.parent()).orElseThrow().workspace();
    return tryOwn(
            child.id(),
            root,
            stored -> {
              Toolbox toolbox = descent.parent().toolbox.forChild(descent.isReadOnly());
              Checkpoints none = Checkpoints.Keeper.NONE.open(child.id(), root, List.of());
              SessionParts parts = assemble(stored, toolbox, none, descent);
              Session session = register(stored, List.of(), parts);
              return new OpenChild(session, parts, child, descent.assignment());
            })
        .orElseThrow(() -> inUse(child.id()));
  }

  /** Takes a session's lock if it is free, and gives it back if {@code opening} fails. */
  private <T> Optional<T> tryOwn(SessionId id, Path root, Function<StoredSession, T> opening) {
    AtomicBoolean owned = new AtomicBoolean();
    try {
      Optional<StoredSession> taken =
          store.write(
              tables -> {
                tables.sessions().require(id);
                owned.set(tables.tryOwn(id));
                if (!owned.get()) {
                  return Optional.empty();
                }
                // In one transaction with the lock, or the dead turn would look alive.
                TurnEnds.end(tables, id, EndReason.SHUTDOWN);
                tables.sessions().adopt(id, root, config.limits(), config.steerTiming());
                return tables.sessions().find(id);
              });
      return taken.map(opening);
    } catch (RuntimeException | Error e) {
      if (owned.get()) {
        store.release(id);
      }
      throw e;
    }
  }

  private Session register(StoredSession stored, List<Path> additionalRoots, SessionParts parts) {
    Session session =
        new Session(
            store,
            stored,
            additionalRoots,
            parts,
            feeds,
            closed -> open.remove(stored.id(), closed));
    if (givesWay) {
      session.giveWayWhenIdle();
    }
    open.put(stored.id(), session);
    return session;
  }

  private SessionParts assemble(
      StoredSession stored,
      Toolbox toolbox,
      Checkpoints recorded,
      SessionParts.@Nullable Descent descent) {
    try {
      return new SessionParts(services, stored, toolbox, recorded, descent);
    } catch (RuntimeException | Error e) {
      toolbox.close();
      throw e;
    }
  }

  /** The model's client loads while the store does. Any earlier, it would delay the handshake. */
  private void prepareModel() {
    requireModel();
    if (warmedUp.compareAndSet(false, true)) {
      Daemons.start("warm-up", models::warmUp);
      poller.start();
    }
  }

  private boolean hasGuests() {
    guests.removeIf(Guest::isClosed);
    return !guests.isEmpty();
  }

  private boolean pause() {
    try {
      closing.sleep(LOCK_RETRY);
      return true;
    } catch (AbortSignal.Aborted e) {
      return false;
    }
  }

  /** Refuses unless a model is configured. */
  public void requireModel() {
    if (models.names().isEmpty()) {
      throw new Refusal(
          Refusal.Reason.NO_MODEL, "No model is configured. Run `midturn setup`, or pass --model");
    }
  }

  private static Path realFolder(Path folder) {
    try {
      if (Files.isDirectory(folder)) {
        return folder.toRealPath();
      }
      throw Refusal.invalid("The workspace (cwd) is not a folder: " + folder);
    } catch (IOException e) {
      throw new Refusal(Refusal.Reason.INVALID, "The workspace (cwd) cannot be read: " + folder, e);
    }
  }

  private static Refusal inUse(SessionId id) {
    return new Refusal(
        Refusal.Reason.SESSION_IN_USE,
        "Session "
            + id
            + " is open in another process; close it there first. `midturn web` lets go once no turn or job runs");
  }
}
