package dev.midturn.port;

import dev.midturn.protocol.content.ContentBlock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The conversation as a model sees it. These records are stored, so their shape is a format. */
public sealed interface Message {
  /** Holds text, images, resource links and embedded text resources, and nothing else. */
  record User(List<ContentBlock> content) implements Message {}

  /** In a request it has text or calls, and every call's result comes straight after it. */
  record Assistant(List<Thought> thoughts, String text, List<Call> calls) implements Message {}

  /** {@code callId} is the {@link Call#id} that it answers. */
  record Result(String callId, String text, boolean failed) implements Message {}

  /**
   * Reasoning, with what its provider needs to take it back.
   *
   * @param signature the provider's seal on {@code text}
   * @param redacted the provider's opaque stand-in for reasoning that it does not show
   */
  record Thought(String text, @Nullable String signature, @Nullable String redacted) {}

  /**
   * A model's wish to use a tool.
   *
   * @param id the provider's id, which is only ever shown to the model
   * @param arguments always a valid JSON object, because it is replayed in later requests
   * @param defect why the call must not run, such as arguments that were broken or cut short
   */
  record Call(String id, String name, String arguments, @Nullable String defect) {}
}
