package dev.midturn.protocol.acp;

import dev.midturn.protocol.rpc.RpcMethod;
import java.util.concurrent.CompletableFuture;

/** What an agent calls on an editor. */
public interface Client {
  String UPDATE = "session/update";

  @RpcMethod(UPDATE)
  void sessionUpdate(SessionUpdate.Notification notification);

  @RpcMethod("session/request_permission")
  CompletableFuture<Permission.Response> requestPermission(Permission.Request request);
}
