package dev.midturn.protocol.acp;

import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;

/** What an agent calls on an editor. */
public interface Client {
  @JsonNotification("session/update")
  void sessionUpdate(SessionUpdate.Notification notification);

  @JsonRequest("session/request_permission")
  CompletableFuture<Permission.Response> requestPermission(Permission.Request request);
}
