package dev.midturn.model.google;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.model.format.ResponseDraft;
import dev.midturn.model.format.Wire;
import dev.midturn.model.http.ModelServer;
import java.net.URLEncoder;

/**
 * Google's native API. {@code thinks} is false for a model that refuses to be asked for thoughts.
 */
public record GeminiWire(String model, boolean thinks) implements Wire {
  @Override
  public String path() {
    return "/models/"
        + URLEncoder.encode(model.replaceFirst("^models/", ""), UTF_8)
        + ":streamGenerateContent?alt=sse";
  }

  @Override
  public int maxTools() {
    return 512;
  }

  @Override
  public Encoder encoder() {
    return new GeminiEncoder(thinks);
  }

  @Override
  public ModelServer.EventSink decoder(ResponseDraft draft) {
    return new GeminiDecoder(draft);
  }

  @Override
  public Wire adaptedTo(String complaint) {
    return complaint.matches(
            "(?is).*(thinking is not (supported|enabled)|not support thinking|include_?thoughts).*")
        ? new GeminiWire(model, false)
        : this;
  }
}
