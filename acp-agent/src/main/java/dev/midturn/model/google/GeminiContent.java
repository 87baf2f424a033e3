package dev.midturn.model.google;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import dev.midturn.model.format.UserText;
import dev.midturn.protocol.content.ContentBlock;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One turn of a Gemini conversation, in a request or a response. */
record GeminiContent(@Nullable String role, @Nullable List<Part> parts) {
  /** It holds one of a text, an image, a call and a result. */
  record Part(
      @Nullable JsonElement text,
      @Nullable Boolean thought,
      @Nullable Blob inlineData,
      @Nullable FunctionCall functionCall,
      @Nullable FunctionResponse functionResponse,
      @Nullable String thoughtSignature) {
    static Part of(String text, boolean thought, @Nullable String signature) {
      return new Part(new JsonPrimitive(text), thought ? true : null, null, null, null, signature);
    }

    static Part of(ContentBlock block) {
      return block instanceof ContentBlock.Image image
          ? new Part(null, null, new Blob(image.mimeType(), image.data()), null, null, null)
          : of(UserText.of(block), false, null);
    }

    static Part of(FunctionCall call, @Nullable String signature) {
      return new Part(null, null, null, call, null, signature);
    }

    static Part of(FunctionResponse result) {
      return new Part(null, null, null, null, result, null);
    }
  }

  record Blob(String mimeType, String data) {}

  record FunctionCall(@Nullable String id, @Nullable String name, @Nullable JsonElement args) {}

  record FunctionResponse(
      @Nullable String id, @Nullable String name, Map<String, String> response) {}
}
