package dev.midturn.protocol.v2;

import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.rpc.Empty;
import dev.midturn.protocol.rpc.RpcMethod;
import java.util.concurrent.CompletableFuture;

/** What an editor calls on an agent. */
public interface AgentV2 {
  @RpcMethod("initialize")
  CompletableFuture<InitializeV2.Response> initialize(InitializeV2.Request request);

  @RpcMethod("auth/login")
  CompletableFuture<Empty> login(Initialize.Authenticate request);

  @RpcMethod("auth/logout")
  CompletableFuture<Empty> logout(Empty request);

  @RpcMethod("auth/status")
  CompletableFuture<Initialize.AuthStatus> authStatus(Empty request);

  @RpcMethod("session/new")
  CompletableFuture<SessionsV2.Created> newSession(SessionsV2.New request);

  /**
   * Opens a stored session. Any history that is asked for, and its state, come before the answer.
   */
  @RpcMethod("session/resume")
  CompletableFuture<SessionsV2.Resumed> resumeSession(SessionsV2.Resume request);

  @RpcMethod("session/list")
  CompletableFuture<Sessions.Page> listSessions(Sessions.Query request);

  @RpcMethod("session/set_title")
  CompletableFuture<Sessions.Title> setTitle(Sessions.Rename request);

  @RpcMethod("session/close")
  CompletableFuture<Empty> closeSession(SessionRef request);

  @RpcMethod("session/delete")
  CompletableFuture<Empty> deleteSession(SessionRef request);

  @RpcMethod("session/set_config_option")
  CompletableFuture<OptionV2.All> setConfigOption(OptionV2.Change request);

  /**
   * Sends a message, whether or not the agent is busy, and answers when it is in the conversation.
   * An error means that it is not. Cancelling the future withdraws a prompt that is still held.
   */
  @RpcMethod("session/prompt")
  CompletableFuture<PromptV2.Response> prompt(PromptV2.Request request);

  @RpcMethod("session/cancel")
  void cancel(SessionRef notification);
}
