package dev.midturn.model.ollama;

import com.google.gson.JsonElement;
import org.jspecify.annotations.Nullable;

/** A tool call, in a request or a response. */
record OllamaCall(@Nullable String id, Invocation function) {
  record Invocation(String name, @Nullable JsonElement arguments) {}
}
