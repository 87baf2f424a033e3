package dev.midturn.protocol.acp;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Fallback;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.jspecify.annotations.Nullable;

/** A form with text fields, for a client that offers forms. Both versions of ACP have it. */
public interface Elicitation {
  @JsonRequest("elicitation/create")
  CompletableFuture<Response> create(Request request);

  record Request(
      String mode,
      SessionId sessionId,
      ToolCallId toolCallId,
      String message,
      Schema requestedSchema) {
    public static Request form(
        SessionId session, ToolCallId call, String message, Map<String, Field> fields) {
      return new Request("form", session, call, message, new Schema("object", fields));
    }
  }

  record Schema(String type, Map<String, Field> properties) {}

  record Field(String type, String title, @SerializedName("enum") @Nullable List<String> choices) {
    /** Without {@code choices} it takes any text. */
    public static Field text(String title, @Nullable List<String> choices) {
      return new Field("string", title, choices);
    }
  }

  record Response(Action action, @Nullable Map<String, String> content) {}

  enum Action {
    ACCEPT,
    DECLINE,
    @Fallback
    CANCEL
  }
}
