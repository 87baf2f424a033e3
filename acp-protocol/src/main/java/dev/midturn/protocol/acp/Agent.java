package dev.midturn.protocol.acp;

import dev.midturn.protocol.rpc.Empty;
import dev.midturn.protocol.rpc.RpcMethod;
import java.util.concurrent.CompletableFuture;

/** What an editor calls on an agent. */
public interface Agent {
  @RpcMethod("initialize")
  CompletableFuture<Initialize.Response> initialize(Initialize.Request request);

  @RpcMethod("authenticate")
  CompletableFuture<Empty> authenticate(Initialize.Authenticate request);

  @RpcMethod("session/new")
  CompletableFuture<Sessions.Created> newSession(Sessions.New request);

  /** Opens a stored session and replays its history as updates before answering. */
  @RpcMethod("session/load")
  CompletableFuture<Sessions.Opened> loadSession(Sessions.Open request);

  /** Opens a stored session without replaying it. */
  @RpcMethod("session/resume")
  CompletableFuture<Sessions.Opened> resumeSession(Sessions.Open request);

  @RpcMethod("session/list")
  CompletableFuture<Sessions.Page> listSessions(Sessions.Query request);

  @RpcMethod("session/close")
  CompletableFuture<Empty> closeSession(SessionRef request);

  @RpcMethod("session/delete")
  CompletableFuture<Empty> deleteSession(SessionRef request);

  @RpcMethod("session/set_config_option")
  CompletableFuture<ConfigOption.All> setConfigOption(ConfigOption.Change request);

  /** Runs one turn and answers when it has ended. */
  @RpcMethod("session/prompt")
  CompletableFuture<Prompt.Response> prompt(Prompt.Request request);

  @RpcMethod("session/cancel")
  void cancel(SessionRef notification);
}
