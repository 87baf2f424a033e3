package dev.midturn.protocol.v2;

import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.rpc.RpcMethod;
import java.util.concurrent.CompletableFuture;

/** What an agent calls on an editor. */
public interface ClientV2 {
  @RpcMethod(Client.UPDATE)
  void sessionUpdate(UpdateV2.Notification notification);

  /** If the agent withdraws the question, the future that this returns is cancelled. */
  @RpcMethod("session/request_permission")
  CompletableFuture<Permission.Response> requestPermission(PermissionV2 request);
}
