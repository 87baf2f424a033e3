package dev.midturn.protocol.acp;

import dev.midturn.protocol.rpc.Empty;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;

/**
 * Methods of version 1 that an agent may lack. Its capabilities, or its modes, say if it has them.
 */
public interface AgentExtras {
  @JsonRequest("auth/status")
  CompletableFuture<Initialize.AuthStatus> authStatus(Empty request);

  /** The session need not be open. */
  @JsonRequest("session/set_title")
  CompletableFuture<Sessions.Title> setTitle(Sessions.Rename request);

  @JsonRequest("session/set_mode")
  CompletableFuture<Empty> setMode(Modes.Change request);
}
