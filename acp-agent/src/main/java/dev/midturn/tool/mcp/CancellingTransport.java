package dev.midturn.tool.mcp;

import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Adds what the SDK's client lacks: telling the server that a call is no longer wanted. */
final class CancellingTransport implements McpClientTransport {
  private final McpClientTransport transport;

  /** The SDK sends a request on the thread that then waits for it, and does not tell it the id. */
  private static final ThreadLocal<@Nullable Object> LAST_CALL_ID = new ThreadLocal<>();

  CancellingTransport(McpClientTransport transport) {
    this.transport = transport;
  }

  /** Cancels the last call that this thread has sent. */
  void cancelLastCall() {
    Object id = LAST_CALL_ID.get();
    LAST_CALL_ID.remove();
    if (id != null) {
      transport
          .sendMessage(
              new McpSchema.JSONRPCNotification("notifications/cancelled", Map.of("requestId", id)))
          .onErrorComplete()
          .subscribe();
    }
  }

  @Override
  public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message) {
    if (message instanceof McpSchema.JSONRPCRequest request
        && request.method().equals(McpSchema.METHOD_TOOLS_CALL)) {
      LAST_CALL_ID.set(request.id());
    }
    return transport.sendMessage(message);
  }

  @Override
  public Mono<Void> connect(
      Function<Mono<McpSchema.JSONRPCMessage>, Mono<McpSchema.JSONRPCMessage>> handler) {
    return transport.connect(handler);
  }

  @Override
  public void setExceptionHandler(Consumer<Throwable> handler) {
    transport.setExceptionHandler(handler);
  }

  @Override
  public Mono<Void> closeGracefully() {
    return transport.closeGracefully();
  }

  @Override
  public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
    return transport.unmarshalFrom(data, type);
  }

  @Override
  public List<String> protocolVersions() {
    return transport.protocolVersions();
  }
}
