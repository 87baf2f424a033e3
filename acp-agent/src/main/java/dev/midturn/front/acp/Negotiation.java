package dev.midturn.front.acp;

import com.google.gson.JsonElement;
import dev.midturn.front.acp.v1.V1Methods;
import dev.midturn.front.acp.v2.V2Methods;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.protocol.rpc.RpcException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Serves the version of ACP that {@code initialize} asks for. */
final class Negotiation implements Consumer<@Nullable JsonElement> {
  /** Some clients ask for version 2 with the body of version 1, which has no {@code info}. */
  private record Requested(int protocolVersion, @Nullable JsonElement info) {}

  private final Connection connection;
  private final Front front;
  private @Nullable Object served;
  private boolean servesV2;

  Negotiation(Connection connection, Front front) {
    this.connection = connection;
    this.front = front;
  }

  @Override
  public void accept(@Nullable JsonElement params) {
    Requested requested = read(params);
    if (requested.protocolVersion() < 1) {
      throw RpcException.withData(
          RpcException.UNSUPPORTED_VERSION,
          "Unsupported protocol version "
              + requested.protocolVersion()
              + "; midturn speaks 1 and 2",
          new Initialize.Unsupported(requested.protocolVersion(), List.of(1, 2)));
    }
    boolean v2 = requested.protocolVersion() >= 2 && requested.info() != null;
    if (served != null) {
      if (v2 == servesV2) {
        return;
      } else if (!front.sessions().isEmpty()) {
        throw new RpcException(
            RpcException.INVALID_REQUEST,
            "The protocol version cannot change while sessions are open; use a new connection");
      }
      connection.retire(served);
    }
    servesV2 = v2;
    served = v2 ? new V2Methods(front) : new V1Methods(front);
    connection.serve(served);
  }

  private static Requested read(@Nullable JsonElement params) {
    try {
      return Json.bindFields(params, Requested.class, "params");
    } catch (JsonException e) {
      throw RpcException.invalidParams(String.valueOf(e.getMessage()));
    }
  }
}
