package dev.midturn.model;

import dev.midturn.config.Provider;
import dev.midturn.port.Message;
import org.jspecify.annotations.Nullable;

/**
 * Some models need their earlier reasoning back, and other servers refuse the field. So unsealed
 * reasoning is stored with its model's name as the signature, and returns to that model alone.
 */
final class OwnThoughts {
  private OwnThoughts() {}

  static boolean isModelName(String signature) {
    return Provider.of(signature) != null;
  }

  static @Nullable String of(Message.Assistant assistant, String modelName) {
    for (Message.Thought thought : assistant.thoughts()) {
      if (modelName.equals(thought.state().get("signature"))) {
        return thought.text();
      }
    }
    return null;
  }
}
