package dev.midturn.model;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.annotations.SerializedName;
import dev.midturn.config.Endpoint;
import dev.midturn.config.ModelSettings;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks a server what it offers, and whether a model works there. */
public final class ServerProbe {
  /** {@code contextWindow} is null if the server does not say. */
  public record Offer(String id, @Nullable Integer contextWindow) {}

  /** {@code models} is Ollama's field. */
  record Listing(@Nullable List<Listed> data, @Nullable List<Listed> models) {}

  /** The window goes by one name each at OpenRouter, vLLM, Anthropic and llama.cpp. */
  record Listed(
      @Nullable String id,
      @Nullable String name,
      @SerializedName("context_length") @Nullable Integer contextLength,
      @SerializedName("max_model_len") @Nullable Integer maxModelLength,
      @SerializedName("max_input_tokens") @Nullable Integer maxInputTokens,
      @Nullable Meta meta) {}

  record Meta(@SerializedName("n_ctx") @Nullable Integer contextSize) {}

  private ServerProbe() {}

  /** The server's own list of models, in its order. */
  public static List<Offer> offers(Endpoint endpoint) throws ModelException {
    String path =
        switch (endpoint.provider()) {
          case OPENAI -> "/models";
          case ANTHROPIC -> "/v1/models?limit=1000";
          case OLLAMA -> "/api/tags";
        };
    Listing listing;
    try {
      listing = new ModelServer(endpoint).get(path, Listing.class);
    } catch (Failure failure) {
      throw new Diagnosis(failure, endpoint).toException();
    }
    List<Offer> offers = new ArrayList<>();
    List<Listed> named = requireNonNullElse(listing.models(), List.of());
    for (Listed listed : requireNonNullElse(listing.data(), named)) {
      String id = listed.id() == null ? listed.name() : listed.id();
      if (id != null) {
        offers.add(new Offer(id, window(listed)));
      }
    }
    return offers;
  }

  /** Makes one request, with a tool as real ones have, and hangs up at the first word. */
  public static void check(ModelSettings settings) throws ModelException {
    AbortSignal heard = new AbortSignal();
    Model.Listener listener =
        new Model.Listener() {
          @Override
          public void text(String delta) {
            heard.raise();
          }

          @Override
          public void thought(String delta) {
            heard.raise();
          }

          @Override
          public void retrying(String notice) {}

          @Override
          public void notice(String text) {}

          @Override
          public void countdown(long seconds) {}
        };
    try {
      var unused = new HttpModel(settings).respond(HttpModel.sampleRequest(), listener, heard);
    } catch (AbortSignal.Aborted e) {
      // The model has begun to answer, which is all that was asked.
    }
  }

  private static @Nullable Integer window(Listed listed) {
    return Stream.of(
            listed.contextLength(),
            listed.maxModelLength(),
            listed.maxInputTokens(),
            listed.meta() == null ? null : listed.meta().contextSize())
        .filter(tokens -> tokens != null && tokens > 0)
        .findFirst()
        .orElse(null);
  }
}
