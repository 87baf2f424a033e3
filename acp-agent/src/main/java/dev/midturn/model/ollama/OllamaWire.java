package dev.midturn.model.ollama;

import dev.midturn.model.format.Alternation;
import dev.midturn.model.format.ResponseDraft;
import dev.midturn.model.format.Wire;
import dev.midturn.model.http.ModelServer;

/**
 * Ollama's own chat API. Unlike its OpenAI-style one, it lets a request set the context window and
 * forbid the silent dropping of old messages.
 */
public record OllamaWire(String model, int window, boolean alternates) implements Wire {
  public static OllamaWire of(String model, int window) {
    return new OllamaWire(model, window, Alternation.isMistral(model));
  }

  @Override
  public String path() {
    return "/api/chat";
  }

  @Override
  public Encoder encoder() {
    return new OllamaEncoder(this);
  }

  @Override
  public ModelServer.EventSink decoder(ResponseDraft draft) {
    return new OllamaDecoder(draft);
  }

  @Override
  public Wire adaptedTo(String complaint) {
    return new OllamaWire(model, window, alternates || Alternation.isAskedFor(complaint));
  }
}
