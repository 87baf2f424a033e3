package dev.midturn.model.format;

import dev.midturn.model.http.Failure;
import dev.midturn.port.Message;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A text or a thought while it arrives. */
public final class PassageDraft implements PartDraft {
  private final ResponseDraft response;
  private final boolean thought;
  private final StreamedText words = new StreamedText();
  private final Map<String, String> state = new LinkedHashMap<>();

  PassageDraft(ResponseDraft response, boolean thought) {
    this.response = response;
    this.thought = thought;
  }

  public void append(String piece) throws Failure {
    boolean first = words.length() == 0;
    String delta = words.append(response.counted(piece));
    if (delta.isEmpty()) {
      return;
    }
    if (thought) {
      response.relayThought(delta);
    } else {
      response.relayText(delta, first);
    }
  }

  /** Adds whatever of {@code whole} has not come in pieces. */
  public void complete(String whole) throws Failure {
    if (whole.startsWith(words.toString())) {
      append(whole.substring(length()));
    }
  }

  /** Adds to what the provider needs in order to take this passage back. */
  public void keep(String key, @Nullable String value) throws Failure {
    response.keep(state, key, value);
  }

  public boolean has(String key) {
    return state.containsKey(key);
  }

  public boolean isThought() {
    return thought;
  }

  public int length() {
    return words.length();
  }

  /** Nothing if it has neither words nor state. */
  Optional<Message.Part> toPart() {
    if (length() == 0 && state.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        thought
            ? new Message.Thought(words.toString(), Map.copyOf(state))
            : new Message.Text(words.toString(), Map.copyOf(state)));
  }
}
