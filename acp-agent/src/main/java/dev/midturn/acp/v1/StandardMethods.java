package dev.midturn.acp.v1;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.midturn.acp.AttachedSessions;
import dev.midturn.acp.Errors;
import dev.midturn.acp.Peer;
import dev.midturn.acp.Scope;
import dev.midturn.concurrent.SerialQueues;
import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.acp.Agent;
import dev.midturn.protocol.acp.ConfigOption;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Empty;
import dev.midturn.protocol.rpc.Reply;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.session.SessionHost;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * The methods of ACP itself. Opening sessions is in {@link SessionOpener}, prompts in {@link
 * PromptCall}.
 */
public final class StandardMethods implements Agent {
  private final Peer peer;
  private final SessionHost host;
  private final Scope scope;
  private final SerialQueues requests;
  private final AttachedSessions<SessionView> sessions;
  private final String version;

  public StandardMethods(
      Peer peer,
      SessionHost host,
      Scope scope,
      SerialQueues requests,
      AttachedSessions<SessionView> sessions,
      String version) {
    this.peer = peer;
    this.host = host;
    this.scope = scope;
    this.requests = requests;
    this.sessions = sessions;
    this.version = version;
  }

  @Override
  public CompletableFuture<Initialize.Response> initialize(Initialize.Request request) {
    peer.introduce(request);
    return completedFuture(Handshake.answer(peer.capabilities(), scope, version));
  }

  /** Set-up runs in a terminal, so all there is to do here is to say whether it has been done. */
  @Override
  public CompletableFuture<Empty> authenticate(Initialize.Authenticate request) {
    if (!request.methodId().equals(Handshake.SETUP)) {
      throw RpcException.invalidParams("params.methodId must be " + Handshake.SETUP);
    }
    return answer(
        requests.general(),
        () -> {
          host.requireModel();
          return new Empty();
        });
  }

  @Override
  public CompletableFuture<Sessions.Created> newSession(Sessions.New request) {
    return Reply.on(
        requests.general(), Errors.STANDARD.translating(reply -> opener().create(request, reply)));
  }

  @Override
  public CompletableFuture<Sessions.Opened> loadSession(Sessions.Open request) {
    return Reply.on(
        requests.of(request.sessionId()),
        Errors.STANDARD.translating(reply -> opener().load(request, reply)));
  }

  @Override
  public CompletableFuture<Sessions.Opened> resumeSession(Sessions.Open request) {
    return Reply.on(
        requests.of(request.sessionId()),
        Errors.STANDARD.translating(reply -> opener().resume(request, reply)));
  }

  @Override
  public CompletableFuture<Sessions.Page> listSessions(Sessions.Query request) {
    return answer(requests.general(), () -> SessionPages.page(host, scope, request));
  }

  @Override
  public CompletableFuture<Empty> closeSession(SessionRef request) {
    SessionId id = request.sessionId();
    return detachAfter(
        id,
        () -> {
          SessionView view = sessions.find(id).orElseThrow(() -> Refusal.unknownSession(id));
          if (scope instanceof Scope.Local) { // A served session may have other clients.
            view.session().close();
          }
        });
  }

  @Override
  public CompletableFuture<Empty> deleteSession(SessionRef request) {
    SessionId id = request.sessionId();
    return detachAfter(
        id,
        () -> {
          if (opener().isInScope(id)) {
            host.delete(id);
          }
        });
  }

  @Override
  public CompletableFuture<ConfigOption.All> setConfigOption(ConfigOption.Change request) {
    return sessions.answer(
        request.sessionId(),
        Errors.STANDARD,
        view -> {
          ConfigOptions.apply(view.session(), scope, request);
          return new ConfigOption.All(view.configOptions());
        });
  }

  @Override
  public CompletableFuture<Prompt.Response> prompt(Prompt.Request request) {
    PromptCall call = new PromptCall(request);
    return Reply.on(
        requests.of(request.sessionId()),
        sessions.inOrder(request.sessionId(), Errors.STANDARD, call::send),
        call::withdraw);
  }

  @Override
  public void cancel(SessionRef notification) {
    SessionId id = notification.sessionId();
    requests.of(id).execute(() -> sessions.find(id).ifPresent(view -> view.session().cancel()));
  }

  private SessionOpener opener() {
    return new SessionOpener(peer, host, scope, requests, sessions);
  }

  private static <T> CompletableFuture<T> answer(Executor queue, Supplier<T> work) {
    return Reply.on(
        queue,
        Errors.STANDARD.translating(
            reply -> {
              if (reply.commit()) {
                reply.complete(work.get());
              }
            }));
  }

  /** Does {@code work}, and answers after the session's last update. */
  private CompletableFuture<Empty> detachAfter(SessionId id, Runnable work) {
    return Reply.on(
        requests.of(id),
        Errors.STANDARD.translating(
            reply -> {
              if (reply.commit()) {
                work.run();
                sessions.remove(id, () -> reply.complete(new Empty()));
              }
            }));
  }
}
