package dev.midturn.protocol.v2;

import dev.midturn.protocol.acp.Permission;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;

/** What an agent calls on an editor. */
public interface ClientV2 {
  @JsonNotification("session/update")
  void sessionUpdate(UpdateV2.Notification notification);

  /** If the agent withdraws the question, the future that this returns is cancelled. */
  @JsonRequest("session/request_permission")
  CompletableFuture<Permission.Response> requestPermission(PermissionV2 request);
}
