package dev.midturn.protocol.dialect;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.SessionId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.jspecify.annotations.Nullable;

/** The steering method of the Claude and Codex adapters. It has no id, so it cannot be retried. */
public interface SessionSteering {
  @JsonRequest("_session/steering")
  CompletableFuture<Result> steer(Request request);

  record Request(
      SessionId sessionId,
      List<ContentBlock> prompt,
      @SerializedName("_meta") @Nullable RequestMeta meta) {
    /** Whether an idle session should hand the text back instead of starting a turn. */
    public boolean requiresRunningTurn() {
      return meta != null && meta.steering() != null && meta.steering().idleBehavior() != null;
    }
  }

  record RequestMeta(@Nullable Options steering) {}

  record Options(@Nullable IdleBehavior idleBehavior) {}

  enum IdleBehavior {
    @SerializedName("promptRequired")
    PROMPT_REQUIRED
  }

  record Result(
      Outcome outcome,
      @Nullable String reason,
      @SerializedName("_meta") @Nullable ResultMeta meta) {}

  enum Outcome {
    INJECTED,
    @SerializedName("promptRequired")
    PROMPT_REQUIRED,
    @SerializedName("startedNewTurn")
    STARTED_NEW_TURN
  }

  record ResultMeta(MidturnInput.@Nullable Receipt midturn) {}
}
