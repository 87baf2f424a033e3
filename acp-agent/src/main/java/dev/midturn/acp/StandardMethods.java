package dev.midturn.acp;

import static java.util.concurrent.CompletableFuture.completedFuture;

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
 * The methods of ACP itself. Opening sessions is in {@link Openings}, prompts in {@link
 * PromptCall}.
 */
final class StandardMethods implements Agent {
  private final Peer peer;
  private final SessionHost host;
  private final Scope scope;
  private final Lanes lanes;
  private final Attachments attachments;
  private final String version;

  StandardMethods(
      Peer peer,
      SessionHost host,
      Scope scope,
      Lanes lanes,
      Attachments attachments,
      String version) {
    this.peer = peer;
    this.host = host;
    this.scope = scope;
    this.lanes = lanes;
    this.attachments = attachments;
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
        lanes.general(),
        () -> {
          host.requireModel();
          return new Empty();
        });
  }

  @Override
  public CompletableFuture<Sessions.Created> newSession(Sessions.New request) {
    return Reply.on(
        lanes.general(), Errors.STANDARD.translating(reply -> openings().create(request, reply)));
  }

  @Override
  public CompletableFuture<Sessions.Opened> loadSession(Sessions.Open request) {
    return Reply.on(
        lanes.of(request.sessionId()),
        Errors.STANDARD.translating(
            reply -> openings().open(request, SessionView::replayAndWatch, reply)));
  }

  @Override
  public CompletableFuture<Sessions.Opened> resumeSession(Sessions.Open request) {
    return Reply.on(
        lanes.of(request.sessionId()),
        Errors.STANDARD.translating(reply -> openings().open(request, SessionView::watch, reply)));
  }

  @Override
  public CompletableFuture<Sessions.Page> listSessions(Sessions.Query request) {
    return answer(lanes.general(), () -> SessionPages.page(host, scope, request));
  }

  @Override
  public CompletableFuture<Empty> closeSession(SessionRef request) {
    SessionId id = request.sessionId();
    return answer(
        lanes.of(id),
        () -> {
          SessionView view = attachments.find(id).orElseThrow(() -> Refusal.unknownSession(id));
          if (scope instanceof Scope.Local) { // A served session may have other clients.
            view.session().close();
          }
          attachments.remove(id);
          return new Empty();
        });
  }

  @Override
  public CompletableFuture<Empty> deleteSession(SessionRef request) {
    SessionId id = request.sessionId();
    return answer(
        lanes.of(id),
        () -> {
          if (openings().isInScope(id)) {
            host.delete(id);
            attachments.remove(id);
          }
          return new Empty();
        });
  }

  @Override
  public CompletableFuture<ConfigOption.All> setConfigOption(ConfigOption.Change request) {
    return attachments.answer(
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
        lanes.of(request.sessionId()),
        attachments.inOrder(request.sessionId(), Errors.STANDARD, call::send),
        call::withdraw);
  }

  @Override
  public void cancel(SessionRef notification) {
    SessionId id = notification.sessionId();
    lanes.of(id).execute(() -> attachments.find(id).ifPresent(view -> view.session().cancel()));
  }

  private Openings openings() {
    return new Openings(peer, host, scope, lanes, attachments);
  }

  private static <T> CompletableFuture<T> answer(Executor lane, Supplier<T> work) {
    return Reply.on(
        lane,
        Errors.STANDARD.translating(
            reply -> {
              if (reply.commit()) {
                reply.complete(work.get());
              }
            }));
  }
}
