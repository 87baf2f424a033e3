package dev.midturn.front.acp.v2;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.midturn.front.acp.Errors;
import dev.midturn.front.acp.Front;
import dev.midturn.front.acp.SessionOpener;
import dev.midturn.front.acp.SignIn;
import dev.midturn.front.acp.view.SessionView;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Empty;
import dev.midturn.protocol.rpc.Reply;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.protocol.v2.AgentV2;
import dev.midturn.protocol.v2.InitializeV2;
import dev.midturn.protocol.v2.McpServerV2;
import dev.midturn.protocol.v2.OptionV2;
import dev.midturn.protocol.v2.PromptV2;
import dev.midturn.protocol.v2.SessionsV2;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The methods of version 2 of ACP. */
public final class V2Methods implements AgentV2 {
  private final Front front;
  private final SignIn signIn;
  private final SessionOpener opener;

  public V2Methods(Front front) {
    this.front = front;
    this.signIn = new SignIn(front);
    this.opener =
        new SessionOpener(
            front, signIn, bookmark -> new V2Updates(front.peer(), front.scope(), bookmark));
  }

  @Override
  public CompletableFuture<InitializeV2.Response> initialize(InitializeV2.Request request) {
    front.peer().introduce(V2Handshake.capabilities(request), request.info().name());
    return completedFuture(V2Handshake.answer(front, signIn));
  }

  @Override
  public CompletableFuture<Empty> login(Initialize.Authenticate request) {
    return signIn.signIn(request);
  }

  @Override
  public CompletableFuture<Empty> logout(Empty request) {
    return signIn.signOut();
  }

  @Override
  public CompletableFuture<Initialize.AuthStatus> authStatus(Empty request) {
    return signIn.status();
  }

  @Override
  public CompletableFuture<SessionsV2.Created> newSession(SessionsV2.New request) {
    var place = place(request.cwd(), request.additionalDirectories(), request.mcpServers(), null);
    return opener.create(place, this::created);
  }

  @Override
  public CompletableFuture<SessionsV2.Created> forkSession(SessionsV2.Resume request) {
    var place = place(request.cwd(), request.additionalDirectories(), request.mcpServers(), null);
    return opener.fork(request.sessionId(), place, this::created);
  }

  @Override
  public CompletableFuture<SessionsV2.Resumed> resumeSession(SessionsV2.Resume request) {
    SessionId id = request.sessionId();
    var place =
        place(request.cwd(), request.additionalDirectories(), request.mcpServers(), request.meta());
    Integer last =
        request.replayFrom() instanceof SessionsV2.ReplayFrom.Last it ? it.messages() : null;
    return request.replayFrom() == null
        ? opener.resume(id, place, this::resumed)
        : opener.load(id, place, last, this::resumed);
  }

  @Override
  public CompletableFuture<Sessions.Page> listSessions(Sessions.Query request) {
    return front.list(request);
  }

  @Override
  public CompletableFuture<Sessions.Title> setTitle(Sessions.Rename request) {
    return front.rename(request);
  }

  @Override
  public CompletableFuture<Empty> closeSession(SessionRef request) {
    SessionId id = request.sessionId();
    return front.detachAfter(id, () -> front.sessions().find(id).ifPresent(front::close));
  }

  @Override
  public CompletableFuture<Empty> deleteSession(SessionRef request) {
    return front.delete(request.sessionId());
  }

  @Override
  public CompletableFuture<OptionV2.All> setConfigOption(OptionV2.Change request) {
    return front.configure(
        request.sessionId(),
        request.configId(),
        request.value(),
        options -> new OptionV2.All(V2Shapes.options(options, front.scope())));
  }

  @Override
  public CompletableFuture<PromptV2.Response> prompt(PromptV2.Request request) {
    V2PromptCall call = new V2PromptCall(request);
    return Reply.on(
        front.requests().of(request.sessionId()),
        front.sessions().withOwner(request.sessionId(), Errors.STANDARD, call::send),
        call::withdraw);
  }

  @Override
  public void cancel(SessionRef notification) {
    front.cancel(notification.sessionId());
  }

  @Override
  public CompletableFuture<Empty> cancelToolCall(ToolCallRef request) {
    return front
        .sessions()
        .answer(
            request.sessionId(),
            Errors.STANDARD,
            view -> {
              if (!view.session().stopJob(request.toolCallId())) {
                throw RpcException.invalidParams(
                    "params.toolCallId must be that of a job that is running");
              }
              return new Empty();
            });
  }

  private void created(SessionView view, Reply<SessionsV2.Created> reply) {
    view.greet(
        (options, commands) ->
            reply.complete(
                new SessionsV2.Created(
                    view.session().id(),
                    V2Shapes.options(options, front.scope()),
                    V2Shapes.commands(commands))));
  }

  private void resumed(SessionView view, Reply<SessionsV2.Resumed> reply) {
    view.tellState();
    view.greet(
        (options, commands) ->
            reply.complete(
                new SessionsV2.Resumed(
                    V2Shapes.options(options, front.scope()),
                    V2Shapes.commands(commands),
                    view.role())));
    view.remind();
  }

  private static SessionOpener.Place place(
      String cwd,
      @Nullable List<String> directories,
      @Nullable List<McpServerV2> servers,
      Sessions.@Nullable OpenMeta meta) {
    return new SessionOpener.Place(
        cwd,
        directories,
        servers == null ? null : servers.stream().map(McpServerV2::complete).toList(),
        meta);
  }
}
