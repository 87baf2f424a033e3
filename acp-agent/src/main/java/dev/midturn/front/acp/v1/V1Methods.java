package dev.midturn.front.acp.v1;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.midturn.front.acp.ConfigOptions;
import dev.midturn.front.acp.Front;
import dev.midturn.front.acp.SessionOpener;
import dev.midturn.front.acp.SignIn;
import dev.midturn.front.acp.view.SessionView;
import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.acp.Agent;
import dev.midturn.protocol.acp.AgentExtras;
import dev.midturn.protocol.acp.ClientCapabilities;
import dev.midturn.protocol.acp.ConfigOption;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.acp.Modes;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Empty;
import dev.midturn.protocol.rpc.Reply;
import dev.midturn.protocol.rpc.RpcException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The methods of version 1 of ACP. */
public final class V1Methods implements Agent, AgentExtras {
  private final Front front;
  private final SignIn signIn;
  private final SessionOpener opener;

  public V1Methods(Front front) {
    this.front = front;
    this.signIn = new SignIn(front);
    this.opener =
        new SessionOpener(
            front, signIn, bookmark -> new V1Updates(front.peer(), front.scope(), bookmark));
  }

  @Override
  public CompletableFuture<Initialize.Response> initialize(Initialize.Request request) {
    front
        .peer()
        .introduce(
            requireNonNullElse(request.clientCapabilities(), ClientCapabilities.NONE),
            request.clientInfo() == null ? null : request.clientInfo().name());
    return completedFuture(Handshake.answer(front, signIn));
  }

  @Override
  public CompletableFuture<Empty> authenticate(Initialize.Authenticate request) {
    return signIn.signIn(request);
  }

  @Override
  public CompletableFuture<Initialize.AuthStatus> authStatus(Empty request) {
    return signIn.status();
  }

  @Override
  public CompletableFuture<Sessions.Created> newSession(Sessions.New request) {
    var place =
        new SessionOpener.Place(
            request.cwd(), request.additionalDirectories(), request.mcpServers(), null);
    return opener.create(place, this::created);
  }

  @Override
  public CompletableFuture<Sessions.Created> forkSession(Sessions.Open request) {
    return opener.fork(request.sessionId(), place(request), this::created);
  }

  private void created(SessionView view, Reply<Sessions.Created> reply) {
    greet(
        view,
        options ->
            reply.complete(
                new Sessions.Created(view.session().id(), options.selectors(), options.modes())));
  }

  @Override
  public CompletableFuture<Sessions.Opened> loadSession(Sessions.Open request) {
    return opener.load(
        request.sessionId(),
        place(request),
        null,
        (view, reply) -> {
          view.remind();
          opened(view, reply);
        });
  }

  @Override
  public CompletableFuture<Sessions.Opened> resumeSession(Sessions.Open request) {
    return opener.resume(
        request.sessionId(),
        place(request),
        (view, reply) -> {
          opened(view, reply);
          view.remind(); // Before the answer, it would look like a replay.
        });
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
    return front.detachAfter(
        id,
        () -> front.close(front.sessions().find(id).orElseThrow(() -> Refusal.unknownSession(id))));
  }

  @Override
  public CompletableFuture<Empty> deleteSession(SessionRef request) {
    return front.delete(request.sessionId());
  }

  @Override
  public CompletableFuture<ConfigOption.All> setConfigOption(ConfigOption.Change request) {
    return front.configure(
        request.sessionId(),
        request.configId(),
        request.value(),
        options -> new ConfigOption.All(V1Options.of(options, front.scope()).selectors()));
  }

  @Override
  public CompletableFuture<Empty> setMode(Modes.Change request) {
    return front.changeOptions(
        request.sessionId(),
        session -> {
          Modes modes = V1Options.of(session.options(), front.scope()).modes();
          if (modes == null) {
            throw RpcException.invalidParams(
                "The approval policy is the server's, so there are no modes");
          }
          List<String> ids = modes.availableModes().stream().map(Modes.Mode::id).toList();
          if (!ids.contains(request.modeId())) {
            throw RpcException.invalidParams(
                "params.modeId must be one of: " + String.join(", ", ids));
          }
          ConfigOptions.apply(session, front.scope(), ConfigOptions.APPROVAL, request.modeId());
          return new Empty();
        });
  }

  @Override
  public CompletableFuture<Prompt.Response> prompt(Prompt.Request request) {
    PromptCall call = new PromptCall(front, request);
    return Reply.on(front.requests().of(request.sessionId()), call::start, call::withdraw);
  }

  @Override
  public void cancel(SessionRef notification) {
    front.cancel(notification.sessionId());
  }

  private void greet(SessionView view, Consumer<V1Options> answer) {
    view.greet((options, commands) -> answer.accept(V1Options.of(options, front.scope())));
  }

  private void opened(SessionView view, Reply<Sessions.Opened> reply) {
    greet(view, it -> reply.complete(new Sessions.Opened(it.selectors(), it.modes(), view.role())));
  }

  private static SessionOpener.Place place(Sessions.Open request) {
    return new SessionOpener.Place(
        request.cwd(), request.additionalDirectories(), request.mcpServers(), request.meta());
  }
}
