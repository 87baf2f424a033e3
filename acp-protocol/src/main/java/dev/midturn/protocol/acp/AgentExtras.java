package dev.midturn.protocol.acp;

import dev.midturn.protocol.rpc.Empty;
import dev.midturn.protocol.rpc.RpcMethod;
import java.util.concurrent.CompletableFuture;

/**
 * Methods of version 1 that an agent may lack. Its capabilities, or its modes, say if it has them.
 */
public interface AgentExtras {
  @RpcMethod("auth/status")
  CompletableFuture<Initialize.AuthStatus> authStatus(Empty request);

  /** The session need not be open. */
  @RpcMethod("session/set_title")
  CompletableFuture<Sessions.Title> setTitle(Sessions.Rename request);

  @RpcMethod("session/set_mode")
  CompletableFuture<Empty> setMode(Modes.Change request);
}
