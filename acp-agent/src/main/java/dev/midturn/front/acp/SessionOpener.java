package dev.midturn.front.acp;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.acp.view.Bookmark;
import dev.midturn.front.acp.view.SessionView;
import dev.midturn.front.acp.view.Updates;
import dev.midturn.front.acp.view.Viewer;
import dev.midturn.inbox.Refusal;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Reply;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.session.Session;
import dev.midturn.session.SessionHandle;
import dev.midturn.session.SessionHost;
import dev.midturn.session.guest.Guest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Creates, loads and resumes sessions for one client. Each method then calls {@code greet}, in the
 * session's order, to answer the request.
 *
 * @param wording makes the updates of the client's version of ACP
 */
public record SessionOpener(Front front, SignIn signIn, Function<Bookmark, Updates> wording) {
  /**
   * How long the last updates of a guest may take to be written before those of the owner begin.
   */
  private static final Duration HANDOVER_TIMEOUT = Duration.ofSeconds(2);

  /** Where the client wants a session to work, and how it wants it opened. */
  public record Place(
      String cwd,
      @Nullable List<String> additionalDirectories,
      @Nullable List<McpServer> mcpServers,
      Sessions.@Nullable OpenMeta meta) {
    boolean joins() {
      return meta != null && meta.midturn() != null && Boolean.TRUE.equals(meta.midturn().join());
    }

    /** The last event that the client has been shown, if it says. */
    @Nullable Long position() {
      return meta == null || meta.midturn() == null ? null : meta.midturn().seq();
    }
  }

  public <T> CompletableFuture<T> create(Place place, BiConsumer<SessionView, Reply<T>> greet) {
    return front.later(
        front.requests().general(), reply -> begin(place, reply, greet, front.host()::create));
  }

  /** Creates a session that starts with the conversation of {@code source}. */
  public <T> CompletableFuture<T> fork(
      SessionId source, Place place, BiConsumer<SessionView, Reply<T>> greet) {
    return front.later(
        front.requests().of(source),
        reply -> {
          SessionHost host = front.hostOf(source);
          begin(place, reply, greet, workspace -> host.open(host.fork(source), workspace));
        });
  }

  private <T> void begin(
      Place place,
      Reply<T> reply,
      BiConsumer<SessionView, Reply<T>> greet,
      Function<Workspace, Session> create) {
    if (!reply.commit()) {
      return;
    }
    CompletableFuture<SessionId> id = new CompletableFuture<>();
    Workspace workspace = workspace(place, id::join);
    signIn.require();
    Session session = create.apply(workspace);
    id.complete(session.id());
    session.runInOrder(() -> greet.accept(attach(session, session.lastSeq()), reply));
  }

  /** Replays history, or only its {@code lastMessages}, and goes on from the step in progress. */
  public <T> CompletableFuture<T> load(
      SessionId id,
      Place place,
      @Nullable Integer lastMessages,
      BiConsumer<SessionView, Reply<T>> greet) {
    return open(
        id,
        place,
        (session, reply) -> {
          SessionView view =
              front.sessions().find(id).orElseGet(() -> attach(session, session.lastSeq()));
          view.replay(
              lastMessages,
              failure -> reply.completeExceptionally(Errors.STANDARD.translate(failure)));
          greet.accept(view, reply);
        });
  }

  /** Goes on from the position that the client names, or else from the step in progress. */
  public <T> CompletableFuture<T> resume(
      SessionId id, Place place, BiConsumer<SessionView, Reply<T>> greet) {
    return open(
        id,
        place,
        (session, reply) ->
            greet.accept(
                front.sessions().find(id).orElseGet(() -> goOn(session, place.position())), reply));
  }

  private SessionView goOn(SessionHandle session, @Nullable Long position) {
    long after = position == null ? session.lastSeq() : position;
    SessionView view = attach(session, after);
    view.join(after, position != null);
    return view;
  }

  private <T> CompletableFuture<T> open(
      SessionId id, Place place, BiConsumer<SessionHandle, Reply<T>> show) {
    return front.later(
        front.requests().of(id),
        reply -> open(id, place, reply, session -> show.accept(session, reply)));
  }

  private void open(SessionId id, Place place, Reply<?> reply, Consumer<SessionHandle> show) {
    front.hostOf(id).requireRoot(id);
    Workspace workspace =
        front.scope() instanceof Scope.AllFolders
            ? storedWorkspace(id)
            : workspace(place, () -> id);
    signIn.require();
    if (front.isLocal()) {
      front.host().find(id).ifPresent(open -> closeIfRootsDiffer(open, workspace));
    }
    Optional<SessionHandle> attached = front.sessions().find(id).map(SessionView::session);
    SessionHandle session =
        attached
            .filter(Guest.class::isInstance)
            .orElseGet(
                () -> place.joins() ? join(id, workspace) : front.host().open(id, workspace));
    if (!reply.commit()) { // The request was withdrawn while it waited for the last owner.
      if (attached.isEmpty() && (front.isLocal() || session instanceof Guest)) {
        session.close();
      }
      return;
    }
    session.runInOrder(() -> show.accept(session));
    if (place.joins()) {
      front.sessions().find(id).ifPresent(SessionView::markJoined);
    }
  }

  /** A page does not open a session that nobody has: merely looking must not lock an editor out. */
  private SessionHandle join(SessionId id, Workspace workspace) {
    Optional<Session> own =
        front.scope() instanceof Scope.AllFolders
            ? front.host().use(id)
            : front.host().openIfFree(id, workspace);
    if (own.isPresent()) {
      return own.get();
    }
    Guest guest = front.host().join(id);
    front.sessions().onTakeover(id, () -> takeOver(guest));
    return guest;
  }

  /**
   * The session stays in its folder, and the client is shown how its last turn was settled (J5).
   */
  private void takeOver(Guest guest) {
    SessionView old = front.sessions().find(guest.id()).orElseThrow();
    guest.readToTheEnd();
    Session session = front.host().openIfFree(guest.id(), storedWorkspace(guest.id())).orElse(null);
    if (session != null) { // Otherwise another guest came first, and this one is now its guest.
      guest.close();
      old.feed()
          .drained()
          .completeOnTimeout(null, HANDOVER_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
          .join();
      session.runInOrder(
          () -> {
            SessionView view = attach(session, guest.lastSeq());
            view.markJoined();
            view.remind();
          });
    }
  }

  private Workspace storedWorkspace(SessionId id) {
    return Workspace.at(front.host().require(id).workspace());
  }

  private SessionView attach(SessionHandle session, long after) {
    SessionView view =
        new SessionView(
            session,
            new Viewer(front.peer(), front.scope(), front.host(), front.requests(), wording),
            after);
    front.sessions().add(view);
    if (front.scope() instanceof Scope.AllFolders && session instanceof Session owned) {
      // It gives way to an editor, and the page then joins it again.
      MidturnInput.Listener client = front.peer().as(MidturnInput.Listener.class);
      SessionRef ref = new SessionRef(session.id());
      owned.afterClose(() -> client.ownerGone(ref));
    }
    return view;
  }

  private Workspace workspace(Place place, Supplier<SessionId> session) {
    if (front.scope() instanceof Scope.Served served) {
      return Workspace.at(served.workspace());
    } else if (front.scope() instanceof Scope.AllFolders) {
      return Workspace.at(Folders.absolute(place.cwd(), "cwd"));
    }
    return front
        .peer()
        .workspace(
            Folders.absolute(place.cwd(), "cwd"),
            requireNonNullElse(place.mcpServers(), List.of()),
            session)
        .withAdditionalRoots(additionalRoots(place));
  }

  private static List<Path> additionalRoots(Place place) {
    List<Path> roots = new ArrayList<>();
    for (String path : requireNonNullElse(place.additionalDirectories(), List.<String>of())) {
      String parameter = "additionalDirectories[" + roots.size() + "]";
      Path root = Folders.absolute(path, parameter);
      if (!Files.isDirectory(root)) {
        throw RpcException.invalidParams("params." + parameter + " is not a folder: " + root);
      }
      roots.add(root);
    }
    return roots;
  }

  /** A session's tools and sandbox keep their folders, so other ones mean opening it anew. */
  private void closeIfRootsDiffer(Session open, Workspace wanted) {
    if (Set.copyOf(open.additionalRoots()).equals(Set.copyOf(wanted.additionalRoots()))) {
      return;
    } else if (open.openTurn().isPresent()) {
      throw new Refusal(
          Refusal.Reason.TURN_IN_PROGRESS,
          "A turn is running, so additionalDirectories cannot change. Wait for it, or cancel it");
    }
    open.close();
  }
}
