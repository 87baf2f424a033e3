package dev.midturn.protocol.acp;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.SessionId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One turn: its opening message and how it ended. */
public interface Prompt {
  record Request(
      SessionId sessionId,
      List<ContentBlock> prompt,
      @SerializedName("_meta") @Nullable RequestMeta meta) {
    public static Request of(SessionId sessionId, String text) {
      return new Request(sessionId, ContentBlock.text(text), null);
    }

    /** How to queue this prompt if a turn is running; null to have it refused. */
    public @Nullable StreamingBehavior streamingBehavior() {
      return meta == null || meta.midturn() == null ? null : meta.midturn().streamingBehavior();
    }
  }

  record RequestMeta(@Nullable Queueing midturn) {}

  record Queueing(@Nullable StreamingBehavior streamingBehavior) {}

  enum StreamingBehavior {
    STEER,
    @SerializedName("followUp")
    FOLLOW_UP
  }

  record Response(StopReason stopReason, @SerializedName("_meta") @Nullable ResponseMeta meta) {}

  enum StopReason {
    END_TURN,
    MAX_TOKENS,
    MAX_TURN_REQUESTS,
    REFUSAL,
    CANCELLED
  }

  record ResponseMeta(@Nullable Ending midturn) {}

  /** The exact reason where {@link StopReason} has only a near one, such as "max_seconds". */
  record Ending(String reason) {}
}
