package dev.midturn.model.format;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.json.Json;
import org.jspecify.annotations.Nullable;

/** Text that arrives in pieces, which servers may cut between the halves of a surrogate pair. */
public final class StreamedText {
  private static final char REPLACEMENT = '\ufffd';

  private final StringBuilder whole = new StringBuilder();
  private String heldBack = "";

  /**
   * A field that holds a piece of text. It is not bound as a string, since it may end in half a
   * surrogate pair.
   */
  public static String of(@Nullable JsonElement piece) {
    return piece instanceof JsonPrimitive text ? text.getAsString() : "";
  }

  /** A piece of a call's arguments, which some servers send whole, as an object. */
  public static String ofArguments(@Nullable JsonElement piece) {
    return piece == null || piece.isJsonNull() || piece.isJsonPrimitive()
        ? of(piece)
        : Json.write(piece);
  }

  /** Adds {@code piece} and returns the whole characters that it brought. */
  @CanIgnoreReturnValue
  public String append(String piece) {
    String text = heldBack.isEmpty() ? piece : heldBack + piece;
    heldBack = "";
    int start = whole.length();
    whole.append(text);
    boolean changed = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!Character.isSurrogate(c)) {
        continue;
      }
      changed = true;
      if (Character.isHighSurrogate(c) && i + 1 == text.length()) {
        heldBack = String.valueOf(c);
        whole.setLength(start + i);
      } else if (Character.isHighSurrogate(c) && Character.isLowSurrogate(text.charAt(i + 1))) {
        i++;
      } else {
        whole.setCharAt(start + i, REPLACEMENT);
      }
    }
    return changed ? whole.substring(start) : text;
  }

  int length() {
    return whole.length();
  }

  @Override
  public String toString() {
    return whole.toString();
  }
}
