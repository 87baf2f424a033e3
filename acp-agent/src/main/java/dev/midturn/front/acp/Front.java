package dev.midturn.front.acp;

import dev.midturn.concurrent.SerialQueues;
import dev.midturn.front.acp.view.SessionView;
import dev.midturn.front.shared.TranscriptExport;
import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.acp.AgentCapabilities;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Empty;
import dev.midturn.protocol.rpc.Reply;
import dev.midturn.session.Options;
import dev.midturn.session.SessionHandle;
import dev.midturn.session.SessionHost;
import dev.midturn.session.guest.Guest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** What one connection's methods work with, and the methods that both versions of ACP share. */
public record Front(
    Peer peer,
    SessionHost host,
    Scope scope,
    SerialQueues requests,
    AttachedSessions sessions,
    String version) {
  private static final List<String> MIDTURN_METHODS =
      List.of(
          "input/submit",
          "input/status",
          "input/edit",
          "input/drop",
          "input/list",
          "input/clear",
          "session/interrupt",
          "session/rewind",
          "session/rewind_points",
          "session/rewind_preview",
          "session/diff",
          "session/export");

  /** Whether the client is the only one, and so chooses folders, MCP servers and approval. */
  public boolean isLocal() {
    return scope instanceof Scope.Local;
  }

  /** The dialects, as the agent's capabilities advertise them. */
  public AgentCapabilities.Meta dialects() {
    return new AgentCapabilities.Meta(
        true,
        new AgentCapabilities.Tansr(new AgentCapabilities.Version(1)),
        new AgentCapabilities.Midturn(1, MIDTURN_METHODS));
  }

  public CompletableFuture<Sessions.Page> list(Sessions.Query request) {
    return answer(requests.general(), () -> SessionPages.page(host, scope, request));
  }

  public CompletableFuture<Sessions.Title> rename(Sessions.Rename request) {
    SessionId id = request.sessionId();
    return answer(
        requests.of(id), () -> new Sessions.Title(hostOf(id).rename(id, request.title())));
  }

  public CompletableFuture<MidturnInput.Exported> export(MidturnInput.Export request) {
    SessionId id = request.sessionId();
    return answer(
        requests.general(),
        () -> new MidturnInput.Exported(TranscriptExport.of(hostOf(id), id, request.format())));
  }

  public CompletableFuture<MidturnInput.Changes> diff(MidturnInput.Diff request) {
    return answer(requests.general(), () -> SessionDiffs.of(hostOf(request.sessionId()), request));
  }

  public CompletableFuture<Empty> delete(SessionId id) {
    return detachAfter(
        id,
        () -> {
          if (isInScope(id)) {
            host.delete(id);
          }
        });
  }

  /** Sets a config option, and answers with all of them as {@code wording} gives them. */
  public <T> CompletableFuture<T> configure(
      SessionId id, String option, String value, Function<Options, T> wording) {
    return changeOptions(
        id,
        session -> {
          ConfigOptions.apply(session, scope, option, value);
          return wording.apply(session.options());
        });
  }

  public <T> CompletableFuture<T> changeOptions(SessionId id, Function<SessionHandle, T> change) {
    return Reply.on(
        requests.of(id),
        sessions.withOwner(
            id, Errors.STANDARD, (view, answer) -> answer.complete(change.apply(view.session()))));
  }

  /**
   * Ends the client's work in a session. An editor's agent also gives the session up, and a server
   * keeps it for its other clients. Neither a guest nor a page stops anything by leaving (J5).
   */
  public void close(SessionView view) {
    if (view.session() instanceof Guest
        || scope instanceof Scope.AllFolders
        || (!isLocal() && view.hasJoined())) {
      view.withdrawPrompts();
      return;
    }
    view.cancel();
    if (isLocal()) {
      view.session().close();
    }
  }

  public void cancel(SessionId id) {
    requests.of(id).execute(() -> sessions.cancel(id));
  }

  /** Does {@code work}, and answers after the session's last update. */
  public CompletableFuture<Empty> detachAfter(SessionId id, Runnable work) {
    return Reply.on(
        requests.of(id),
        Errors.STANDARD.committing(
            reply -> {
              work.run();
              sessions.remove(id, () -> reply.complete(new Empty()));
            }));
  }

  /** Answers with what {@code work} returns, once it has had its turn in {@code queue}. */
  public <T> CompletableFuture<T> answer(Executor queue, Supplier<T> work) {
    return Reply.on(queue, Errors.STANDARD.committing(reply -> reply.complete(work.get())));
  }

  /** Runs {@code work} in {@code queue}; it commits and completes the reply itself. */
  public <T> CompletableFuture<T> later(Executor queue, Consumer<Reply<T>> work) {
    return Reply.on(queue, Errors.STANDARD.translating(work));
  }

  /** The host, for a request about {@code id}. A session out of the client's scope is unknown. */
  SessionHost hostOf(SessionId id) {
    if (!isInScope(id)) {
      throw Refusal.unknownSession(id);
    }
    return host;
  }

  private boolean isInScope(SessionId id) {
    return !(scope instanceof Scope.Served served)
        || host.stored(id)
            .filter(stored -> stored.workspace().equals(served.workspace()))
            .isPresent();
  }
}
