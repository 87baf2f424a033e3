package dev.midturn.model.http;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.json.Json;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The body of a server's error. Each server has its own shape, so every known one is tried.
 *
 * @param words its message, followed by its codes
 * @param status the HTTP status that it names, or 0
 */
record ErrorBody(String words, int status, @Nullable Duration retryAfter) {
  /** Where a code may stand, at any depth: Anthropic and Gemini keep theirs under "details". */
  private static final Set<String> CODES =
      Set.of("code", "type", "status", "error_code", "quotaId", "reason");

  private static final Pattern WAIT =
      Pattern.compile(
          "(?i)(?:try again in|retry (?:in|after)|retryDelay\":\")\\s*(?:(\\d{1,4})h)?(?:(\\d{1,4})m(?!s))?(?:(\\d{1,9}(?:\\.\\d+)?)\\s*(ms|s))?");

  static ErrorBody parse(String body) {
    return of(Json.tryParse(body).orElse(new JsonPrimitive(body)));
  }

  static ErrorBody of(JsonElement json) {
    if (json instanceof JsonArray one && one.size() == 1) {
      return of(one.get(0));
    } else if (json instanceof JsonObject error
        && error.get("message") instanceof JsonPrimitive message) {
      Set<String> codes = new LinkedHashSet<>();
      collectCodes(error, codes);
      codes.remove("error");
      // OpenRouter keeps the upstream provider's error here.
      String upstream =
          error.get("metadata") instanceof JsonObject metadata
                  && metadata.get("raw") instanceof JsonPrimitive raw
              ? " " + raw.getAsString()
              : "";
      return new ErrorBody(
          message.getAsString()
              + (codes.isEmpty() ? "" : " (" + String.join(", ", codes) + ")")
              + upstream,
          error.get("code") instanceof JsonPrimitive code
                  && code.getAsString().matches("[45]\\d\\d")
              ? code.getAsInt()
              : 0,
          waitIn(Json.write(error)));
    } else if (json instanceof JsonObject wrapper && wrapper.has("error")) {
      return of(wrapper.get("error"));
    }
    String words = json instanceof JsonPrimitive text ? text.getAsString() : json.toString();
    return new ErrorBody(words, 0, waitIn(words));
  }

  private static void collectCodes(JsonElement json, Set<String> codes) {
    if (json instanceof JsonArray items) {
      items.forEach(item -> collectCodes(item, codes));
    } else if (json instanceof JsonObject object) {
      object
          .asMap()
          .forEach(
              (name, value) -> {
                if (CODES.contains(name)
                    && value instanceof JsonPrimitive code
                    && code.isString()) {
                  codes.add(code.getAsString());
                }
                collectCodes(value, codes);
              });
    }
  }

  /** The longest wait that {@code text} names, since Gemini names it twice and rounds one. */
  private static @Nullable Duration waitIn(String text) {
    return WAIT.matcher(text)
        .results()
        .map(
            wait ->
                Duration.ofHours((long) number(wait.group(1)))
                    .plusMinutes((long) number(wait.group(2)))
                    .plusMillis(
                        (long) (number(wait.group(3)) * ("ms".equals(wait.group(4)) ? 1 : 1000))))
        .filter(wait -> !wait.isZero())
        .max(Comparator.naturalOrder())
        .orElse(null);
  }

  private static double number(@Nullable String digits) {
    return digits == null ? 0 : Double.parseDouble(digits);
  }
}
