package dev.midturn.protocol.v2;

import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.rpc.Empty;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;

/** What an editor calls on an agent. */
public interface AgentV2 {
  @JsonRequest("initialize")
  CompletableFuture<InitializeV2.Response> initialize(InitializeV2.Request request);

  @JsonRequest("auth/login")
  CompletableFuture<Empty> login(Initialize.Authenticate request);

  @JsonRequest("auth/logout")
  CompletableFuture<Empty> logout(Empty request);

  @JsonRequest("auth/status")
  CompletableFuture<Initialize.AuthStatus> authStatus(Empty request);

  @JsonRequest("session/new")
  CompletableFuture<SessionsV2.Created> newSession(SessionsV2.New request);

  /**
   * Opens a stored session. Any history that is asked for, and its state, come before the answer.
   */
  @JsonRequest("session/resume")
  CompletableFuture<SessionsV2.Resumed> resumeSession(SessionsV2.Resume request);

  /**
   * Opens a copy of a session's conversation, and replays none of it. It is from the unstable
   * schema.
   */
  @JsonRequest("session/fork")
  CompletableFuture<SessionsV2.Created> forkSession(SessionsV2.Resume request);

  @JsonRequest("session/list")
  CompletableFuture<Sessions.Page> listSessions(Sessions.Query request);

  @JsonRequest("session/set_title")
  CompletableFuture<Sessions.Title> setTitle(Sessions.Rename request);

  @JsonRequest("session/close")
  CompletableFuture<Empty> closeSession(SessionRef request);

  @JsonRequest("session/delete")
  CompletableFuture<Empty> deleteSession(SessionRef request);

  @JsonRequest("session/set_config_option")
  CompletableFuture<OptionV2.All> setConfigOption(OptionV2.Change request);

  /**
   * Sends a message, whether or not the agent is busy, and answers when it is in the conversation.
   * An error means that it is not. Cancelling the future withdraws a prompt that is still held.
   */
  @JsonRequest("session/prompt")
  CompletableFuture<PromptV2.Response> prompt(PromptV2.Request request);

  @JsonNotification("session/cancel")
  void cancel(SessionRef notification);

  /** Stops a call that advertises this. Its row then ends. */
  @JsonRequest("tool_call/cancel")
  CompletableFuture<Empty> cancelToolCall(ToolCallRef request);

  record ToolCallRef(SessionId sessionId, ToolCallId toolCallId) {}
}
