package dev.midturn.front.acp;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.acp.view.Bookmark;
import dev.midturn.front.acp.view.SessionView;
import dev.midturn.front.acp.view.Updates;
import dev.midturn.inbox.Refusal;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.acp.JournalPosition;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Reply;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.session.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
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
  /** Where the client wants a session to work. */
  public record Place(
      String cwd,
      @Nullable List<String> additionalDirectories,
      @Nullable List<McpServer> mcpServers) {}

  public void create(Place place, Reply<?> reply, Consumer<SessionView> greet) {
    if (!reply.commit()) {
      return;
    }
    CompletableFuture<SessionId> id = new CompletableFuture<>();
    Workspace workspace = workspace(place, id::join);
    signIn.require();
    Session session = front.host().create(workspace);
    id.complete(session.id());
    session.inOrder(
        () -> {
          greet.accept(attach(session, session.lastSeq()));
          return true;
        });
  }

  /** Replays history, and goes on from the step in progress. */
  public void load(SessionId id, Place place, Reply<?> reply, Consumer<SessionView> greet) {
    load(id, place, null, reply, greet);
  }

  /** With a number of {@code lastMessages}, only those are replayed. */
  public void load(
      SessionId id,
      Place place,
      @Nullable Integer lastMessages,
      Reply<?> reply,
      Consumer<SessionView> greet) {
    open(
        id,
        place,
        reply,
        session -> {
          SessionView view =
              front.sessions().find(id).orElseGet(() -> attach(session, session.lastSeq()));
          view.replay(
              lastMessages,
              failure -> reply.completeExceptionally(Errors.STANDARD.translate(failure)));
          greet.accept(view);
        });
  }

  /** Goes on from the position that {@code meta} names, or else from the step in progress. */
  public void resume(
      SessionId id,
      Place place,
      JournalPosition.@Nullable Meta meta,
      Reply<?> reply,
      Consumer<SessionView> greet) {
    JournalPosition from = meta == null ? null : meta.midturn();
    open(
        id,
        place,
        reply,
        session -> greet.accept(front.sessions().find(id).orElseGet(() -> join(session, from))));
  }

  private SessionView join(Session session, @Nullable JournalPosition from) {
    long after = from == null ? session.lastSeq() : from.seq();
    SessionView view = attach(session, after);
    view.join(after, from != null);
    return view;
  }

  private void open(SessionId id, Place place, Reply<?> reply, Consumer<Session> join) {
    front.requireInScope(id);
    Workspace workspace =
        front.scope() instanceof Scope.AllFolders
            ? Workspace.at(
                front.host().stored(id).orElseThrow(() -> Refusal.unknownSession(id)).workspace())
            : workspace(place, () -> id);
    signIn.require();
    if (front.isLocal()) {
      front.host().find(id).ifPresent(open -> closeIfRootsDiffer(open, workspace));
    }
    boolean wasOpen = front.host().find(id).isPresent();
    Session session = front.host().open(id, workspace);
    if (!reply.commit()) { // The request was withdrawn while it waited for the last owner.
      if (!wasOpen && front.isLocal()) {
        session.close();
      }
      return;
    }
    session.inOrder(
        () -> {
          join.accept(session);
          return true;
        });
  }

  private SessionView attach(Session session, long after) {
    SessionView view =
        new SessionView(
            session,
            front.peer(),
            front.scope(),
            front.requests().of(session.id()),
            wording,
            after);
    front.sessions().add(view);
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
