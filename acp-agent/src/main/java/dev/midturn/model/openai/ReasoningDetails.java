package dev.midturn.model.openai;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.midturn.model.format.StreamedText;
import dev.midturn.protocol.json.Json;
import org.jspecify.annotations.Nullable;

/** OpenRouter's {@code reasoning_details}, put together from their pieces as they must go back. */
final class ReasoningDetails {
  private static final String TEXT = "text";
  private static final String SIGNATURE = "signature";

  private final JsonArray entries = new JsonArray();

  /** The last entry, while more of its text or its signature may follow. */
  private @Nullable JsonObject open;

  private StreamedText openText = new StreamedText();

  /** Takes one piece, and returns the words in it. */
  String add(JsonObject piece) {
    String words = StreamedText.of(piece.has(TEXT) ? piece.get(TEXT) : piece.get("summary"));
    boolean isText = StreamedText.of(piece.get("type")).equals("reasoning.text");
    if (open == null
        || !isText
        || (!words.isEmpty() && !StreamedText.of(open.get(SIGNATURE)).isEmpty())) {
      close();
      entries.add(piece);
      open = isText ? piece : null;
    } else if (!StreamedText.of(piece.get(SIGNATURE)).isEmpty()) {
      open.add(SIGNATURE, piece.get(SIGNATURE));
    }
    if (isText) {
      openText.append(words);
    }
    return words;
  }

  /** Null if there were none. */
  @Nullable String finish() {
    close();
    return entries.isEmpty() ? null : Json.write(entries);
  }

  private void close() {
    if (open != null) {
      open.addProperty(TEXT, openText.toString());
      open = null;
      openText = new StreamedText();
    }
  }
}
