package dev.midturn.acp;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.inbox.Refusal;
import dev.midturn.port.Workspace;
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
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Creates, loads and resumes sessions for one client. */
record Openings(Peer peer, SessionHost host, Scope scope, Lanes lanes, Attachments attachments) {

  void create(Sessions.New request, Reply<Sessions.Created> reply) {
    if (!reply.commit()) {
      return;
    }
    CompletableFuture<SessionId> id = new CompletableFuture<>();
    Session session = host.create(workspace(request.cwd(), request.mcpServers(), id::join));
    id.complete(session.id());
    SessionView view = attach(session);
    session.inOrder(
        () -> {
          view.watch();
          reply.complete(new Sessions.Created(session.id(), view.configOptions()));
          view.announceCommands(); // Editors drop updates for a session they do not know yet.
          return true;
        });
  }

  void open(Sessions.Open request, Consumer<SessionView> watch, Reply<Sessions.Opened> reply) {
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
    SessionView view = attachments.find(id).orElseGet(() -> attach(session));
    watch.accept(view);
    session.inOrder(
        () -> {
          view.remind();
          reply.complete(new Sessions.Opened(view.configOptions()));
          view.announceCommands();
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

  private SessionView attach(Session session) {
    SessionView view = new SessionView(session, peer, scope, lanes.of(session.id()));
    attachments.add(view);
    return view;
  }

  private Workspace workspace(
      String cwd, @Nullable List<McpServer> mcpServers, Supplier<SessionId> session) {
    return scope instanceof Scope.Served served
        ? Workspace.at(served.workspace())
        : peer.workspace(folder(cwd), requireNonNullElse(mcpServers, List.of()), session);
  }
}
