package dev.midturn.model.openai;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.midturn.model.format.StreamedText;
import dev.midturn.protocol.json.Json;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** OpenRouter's {@code reasoning_details}, put together from their pieces as they must go back. */
final class ReasoningDetails {
  /** The types of entry that are streamed in pieces, and the field that holds the words of each. */
  private static final Map<String, String> WORDS_FIELDS =
      Map.of("reasoning.text", "text", "reasoning.summary", "summary");

  private static final String TYPE = "type";
  private static final String SIGNATURE = "signature";

  private final JsonArray entries = new JsonArray();

  /** The last entry, while more of its text or its signature may follow. */
  private @Nullable JsonObject open;

  private StreamedText openText = new StreamedText();

  /** Takes one piece, and returns the words in it. */
  String add(JsonObject piece) {
    String field = wordsField(piece);
    String words = field == null ? "" : StreamedText.of(piece.get(field));
    if (open == null
        || !Objects.equals(field, wordsField(open))
        || (!words.isEmpty() && !StreamedText.of(open.get(SIGNATURE)).isEmpty())) {
      close();
      entries.add(piece);
      open = field == null ? null : piece;
    } else if (!StreamedText.of(piece.get(SIGNATURE)).isEmpty()) {
      open.add(SIGNATURE, piece.get(SIGNATURE));
    }
    openText.append(words);
    return words;
  }

  /** Null if there were none. */
  @Nullable String finish() {
    close();
    return entries.isEmpty() ? null : Json.write(entries);
  }

  private void close() {
    if (open != null) {
      open.addProperty(requireNonNull(wordsField(open)), openText.toString());
      open = null;
      openText = new StreamedText();
    }
  }

  private static @Nullable String wordsField(JsonObject entry) {
    return WORDS_FIELDS.get(StreamedText.of(entry.get(TYPE)));
  }
}
