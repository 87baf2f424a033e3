package dev.midturn.port;

import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The conversation as a model sees it. These records are stored, so their shape is a format. */
public sealed interface Message {
  /** Holds text, images, resource links and embedded text resources, and nothing else. */
  record User(List<ContentBlock> content) implements Message {
    private static final String NOTE_START = "<midturn>\n";

    /**
     * Words from midturn itself. Few APIs have a role for that in the middle of a conversation, so
     * it is a user message in a tag that the system prompt explains.
     */
    public static User fromMidturn(String text) {
      // Text that the note quotes must not be able to end it, and go on as the user.
      String inert = text.replaceAll("(?i)<(?=\\s*/?\\s*midturn\\s*>)", "&lt;");
      return new User(ContentBlock.text(NOTE_START + inert + "\n</midturn>"));
    }

    public boolean isFromMidturn() {
      return !content.isEmpty()
          && content.get(0) instanceof ContentBlock.Text first
          && first.text().startsWith(NOTE_START);
    }
  }

  /**
   * A response, in the order in which it was written. In a request it has text or calls, and every
   * call's result comes straight after it.
   *
   * @param author the model that wrote it, or null if that is unknown. Only that model is sent its
   *     thoughts and its parts' state.
   */
  record Assistant(List<Part> parts, @Nullable String author) implements Message {
    /** What stands between two texts of one response when they are shown as one. */
    public static final String TEXT_SEPARATOR = "\n\n";

    /** A response that thinks, then speaks, then calls. */
    public Assistant(List<Thought> thoughts, String text, List<Call> calls) {
      this(inUsualOrder(thoughts, text, calls), null);
    }

    public List<Thought> thoughts() {
      return only(Thought.class);
    }

    /** All of its texts, as one. */
    public String text() {
      StringJoiner whole = new StringJoiner(TEXT_SEPARATOR);
      for (Text part : only(Text.class)) {
        if (!part.text().isEmpty()) {
          whole.add(part.text());
        }
      }
      return whole.toString();
    }

    public List<Call> calls() {
      return only(Call.class);
    }

    /** Whether it has neither words nor calls. Providers refuse such a message in a request. */
    public boolean isEmpty() {
      return text().isBlank() && calls().isEmpty();
    }

    private <T extends Part> List<T> only(Class<T> kind) {
      List<T> found = new ArrayList<>();
      for (Part part : parts) {
        if (kind.isInstance(part)) {
          found.add(kind.cast(part));
        }
      }
      return Collections.unmodifiableList(found);
    }

    private static List<Part> inUsualOrder(List<Thought> thoughts, String text, List<Call> calls) {
      List<Part> parts = new ArrayList<>(thoughts);
      if (!text.isEmpty()) {
        parts.add(new Text(text, Map.of()));
      }
      parts.addAll(calls);
      return List.copyOf(parts);
    }
  }

  /** {@code callId} is the {@link Call#id} that it answers. */
  record Result(String callId, String text, boolean failed, List<ContentBlock.Image> images)
      implements Message {
    public Result(String callId, String text, boolean failed) {
      this(callId, text, failed, List.of());
    }
  }

  /** One thought, text or call of a response. */
  @Tagged("type")
  sealed interface Part {
    /**
     * What the provider needs in order to take this part back, such as a signature. Only the
     * adapter that wrote it knows its keys.
     */
    Map<String, String> state();
  }

  /** Reasoning. Its text is empty if the provider keeps it hidden. */
  @Tag("thought")
  record Thought(String text, Map<String, String> state) implements Part {}

  @Tag("text")
  record Text(String text, Map<String, String> state) implements Part {}

  /**
   * A model's request to use a tool.
   *
   * @param id the provider's id, which is only ever shown to the model
   * @param arguments always a valid JSON object, because it is replayed in later requests
   * @param defect why the call must not run, such as arguments that were broken or cut short
   */
  @Tag("call")
  record Call(
      String id, String name, String arguments, @Nullable String defect, Map<String, String> state)
      implements Part {
    public Call(String id, String name, String arguments, @Nullable String defect) {
      this(id, name, arguments, defect, Map.of());
    }

    /** This call, which must not run because of {@code reason}. */
    public Call withDefect(String reason) {
      return new Call(id, name, arguments, reason, state);
    }
  }
}
