package dev.midturn.protocol.acp;

import dev.midturn.protocol.rpc.Empty;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;

/** What an editor calls on an agent. */
public interface Agent {
  @JsonRequest("initialize")
  CompletableFuture<Initialize.Response> initialize(Initialize.Request request);

  @JsonRequest("authenticate")
  CompletableFuture<Empty> authenticate(Initialize.Authenticate request);

  @JsonRequest("session/new")
  CompletableFuture<Sessions.Created> newSession(Sessions.New request);

  /** Opens a stored session and replays its history as updates before answering. */
  @JsonRequest("session/load")
  CompletableFuture<Sessions.Opened> loadSession(Sessions.Open request);

  /** Opens a stored session without replaying it. */
  @JsonRequest("session/resume")
  CompletableFuture<Sessions.Opened> resumeSession(Sessions.Open request);

  /** Opens a copy of a session's conversation, without replaying it. */
  @JsonRequest("session/fork")
  CompletableFuture<Sessions.Created> forkSession(Sessions.Open request);

  @JsonRequest("session/list")
  CompletableFuture<Sessions.Page> listSessions(Sessions.Query request);

  @JsonRequest("session/close")
  CompletableFuture<Empty> closeSession(SessionRef request);

  @JsonRequest("session/delete")
  CompletableFuture<Empty> deleteSession(SessionRef request);

  @JsonRequest("session/set_config_option")
  CompletableFuture<ConfigOption.All> setConfigOption(ConfigOption.Change request);

  /** Runs one turn and answers when it has ended. */
  @JsonRequest("session/prompt")
  CompletableFuture<Prompt.Response> prompt(Prompt.Request request);

  @JsonNotification("session/cancel")
  void cancel(SessionRef notification);
}
