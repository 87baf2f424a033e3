package dev.midturn.acp.v1;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.acp.AttachedSessions;
import dev.midturn.acp.Errors;
import dev.midturn.acp.Peer;
import dev.midturn.acp.Scope;
import dev.midturn.concurrent.SerialQueues;
import dev.midturn.inbox.Refusal;
import dev.midturn.journal.Journal;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.acp.JournalPosition;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Reply;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.session.Session;
import dev.midturn.session.SessionHost;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Creates, loads and resumes sessions for one client. */
record SessionOpener(
    Peer peer,
    SessionHost host,
    Scope scope,
    SerialQueues requests,
    AttachedSessions<SessionView> sessions) {

  void create(Sessions.New request, Reply<Sessions.Created> reply) {
    if (!reply.commit()) {
      return;
    }
    CompletableFuture<SessionId> id = new CompletableFuture<>();
    Session session = host.create(workspace(request.cwd(), request.mcpServers(), id::join));
    id.complete(session.id());
    session.inOrder(
        () -> {
          SessionView view = attach(session, session.lastSeq());
          view.greet(options -> reply.complete(new Sessions.Created(session.id(), options)));
          return true;
        });
  }

  /** Replays history, and goes on from the step in progress. */
  void load(Sessions.Open request, Reply<Sessions.Opened> reply) {
    open(
        request,
        reply,
        session -> {
          SessionView view =
              sessions.find(session.id()).orElseGet(() -> attach(session, session.lastSeq()));
          view.replay(failure -> reply.completeExceptionally(Errors.STANDARD.translate(failure)));
          return view;
        });
  }

  /** Goes on from the position that the client names, or else from the step in progress. */
  void resume(Sessions.Open request, Reply<Sessions.Opened> reply) {
    JournalPosition from = request.meta() == null ? null : request.meta().midturn();
    open(
        request,
        reply,
        session ->
            sessions
                .find(session.id())
                .orElseGet(
                    () -> {
                      SessionView view =
                          attach(session, from == null ? session.lastSeq() : from.seq());
                      Journal.Snapshot now = session.snapshot();
                      view.show(
                          from == null
                              ? now.stepSoFar()
                              : now
                                  .openQuestion()
                                  .filter(question -> question.seq() <= from.seq())
                                  .stream()
                                  .toList());
                      return view;
                    }));
  }

  private void open(
      Sessions.Open request, Reply<Sessions.Opened> reply, Function<Session, SessionView> join) {
    SessionId id = request.sessionId();
    if (!isInScope(id)) {
      throw Refusal.unknownSession(id);
    }
    boolean wasOpen = host.find(id).isPresent();
    Session session = host.open(id, workspace(request.cwd(), request.mcpServers(), () -> id));
    if (!reply.commit()) { // Withdrawn while it waited for the last owner.
      if (!wasOpen && scope instanceof Scope.Local) {
        session.close();
      }
      return;
    }
    session.inOrder(
        () -> {
          SessionView view = join.apply(session);
          view.remind();
          view.greet(options -> reply.complete(new Sessions.Opened(options)));
          return true;
        });
  }

  boolean isInScope(SessionId id) {
    return !(scope instanceof Scope.Served served)
        || host.stored(id)
            .filter(stored -> stored.workspace().equals(served.workspace()))
            .isPresent();
  }

  static Path folder(String cwd) {
    try {
      Path folder = Path.of(cwd);
      if (folder.isAbsolute()) {
        return folder;
      }
    } catch (InvalidPathException e) {
      throw RpcException.invalidParams("params.cwd is not a path: " + e.getReason());
    }
    throw RpcException.invalidParams("params.cwd must be an absolute path");
  }

  private SessionView attach(Session session, long after) {
    SessionView view = new SessionView(session, peer, scope, requests.of(session.id()), after);
    sessions.add(view);
    return view;
  }

  private Workspace workspace(
      String cwd, @Nullable List<McpServer> mcpServers, Supplier<SessionId> session) {
    return scope instanceof Scope.Served served
        ? Workspace.at(served.workspace())
        : peer.workspace(folder(cwd), requireNonNullElse(mcpServers, List.of()), session);
  }
}
