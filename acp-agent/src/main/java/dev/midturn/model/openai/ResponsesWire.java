package dev.midturn.model.openai;

import dev.midturn.model.format.ResponseDraft;
import dev.midturn.model.format.Wire;
import dev.midturn.model.http.ModelServer;

/**
 * OpenAI's Responses API, used without its server-side storage: each request has all the input.
 *
 * @param summaries whether to ask for summaries of the model's reasoning, which not every account
 *     may
 * @param reasons whether the model reasons at all
 * @param namespaced whether the tools are grouped in a namespace, which a ChatGPT plan may demand
 */
public record ResponsesWire(String model, boolean summaries, boolean reasons, boolean namespaced)
    implements Wire {
  @Override
  public String path() {
    return "/responses";
  }

  @Override
  public Encoder encoder() {
    return new ResponsesEncoder(this);
  }

  @Override
  public ModelServer.EventSink decoder(ResponseDraft draft) {
    return new ResponsesDecoder(draft);
  }

  @Override
  public Wire adaptedTo(String complaint) {
    return new ResponsesWire(
        model,
        summaries && !complaint.matches("(?s).*reasoning[. ]summar.*"),
        reasons
            && !complaint.matches(
                "(?is).*(encrypted content is not supported|parameter: '(reasoning|include)').*"),
        namespaced || complaint.contains("subscription_sharing_unsupported_capability"));
  }
}
