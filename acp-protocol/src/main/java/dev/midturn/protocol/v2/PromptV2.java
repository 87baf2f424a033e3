package dev.midturn.protocol.v2;

import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.SessionId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One message for the conversation. */
public interface PromptV2 {
  int MAX_KEY_LENGTH = 255;

  /** A request with the {@code idempotencyKey} of an earlier one is its retry, and adds nothing. */
  record Request(SessionId sessionId, List<ContentBlock> prompt, @Nullable String idempotencyKey) {
    public Request {
      if (idempotencyKey != null
          && (idempotencyKey.isEmpty()
              || idempotencyKey.codePointCount(0, idempotencyKey.length()) > MAX_KEY_LENGTH)) {
        throw new IllegalArgumentException(
            "idempotencyKey must have 1 to " + MAX_KEY_LENGTH + " characters");
      }
    }
  }

  record Response(MessageId messageId) {}
}
