package dev.midturn.model.facts;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.midturn.config.Endpoint;
import dev.midturn.config.Prices;
import dev.midturn.config.Provider;
import dev.midturn.model.http.Diagnosis;
import dev.midturn.model.http.Failure;
import dev.midturn.model.http.ModelServer;
import dev.midturn.port.ModelException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a server's own list of models. Each kind of server has its own names for the facts. */
final class ServerList {
  private static final double PER_MILLION = 1e6;

  /** {@code models} is the field of Ollama, Gemini and ChatGPT. */
  record Listing(@Nullable List<JsonElement> data, @Nullable List<JsonElement> models) {}

  private ServerList() {}

  /**
   * The models by id, in the server's order, less those that it says cannot hold a conversation.
   */
  static Map<String, ModelFacts> fetch(Endpoint endpoint) throws ModelException {
    String path =
        switch (endpoint.api()) {
          case CHAT, RESPONSES -> "/models";
          case MESSAGES -> "/v1/models?limit=1000";
          case GEMINI -> "/models?pageSize=1000";
          case OLLAMA -> "/api/tags";
        };
    Listing listing;
    try {
      listing = new ModelServer(endpoint).get(path, Listing.class);
    } catch (Failure failure) {
      throw new Diagnosis(failure, endpoint).toException();
    }
    Map<String, ModelFacts> models = new LinkedHashMap<>();
    for (JsonElement listed :
        requireNonNullElse(
            listing.data(), requireNonNullElse(listing.models(), List.<JsonElement>of()))) {
      String id = first(listed, String.class, "id", "slug", "name");
      if (id != null
          && !"hide".equals(first(listed, String.class, "visibility"))
          && !Boolean.FALSE.equals(
              lists(listed, "supportedGenerationMethods", "generateContent"))) {
        models.put(
            endpoint.isOf(Provider.GOOGLE) ? id.replaceFirst("^models/", "") : id, facts(listed));
      }
    }
    return models;
  }

  private static ModelFacts facts(JsonElement listed) {
    Boolean images = lists(listed, "architecture.input_modalities", "image");
    return new ModelFacts(
        first(
            listed,
            Integer.class,
            "context_length",
            "max_model_len",
            "max_input_tokens",
            "inputTokenLimit",
            "max_context_length",
            "context_window",
            "meta.n_ctx"),
        first(
            listed,
            Integer.class,
            "max_tokens",
            "outputTokenLimit",
            "top_provider.max_completion_tokens"),
        prices(listed),
        images == null
            ? first(
                listed, Boolean.class, "capabilities.vision", "capabilities.image_input.supported")
            : images,
        first(listed, Boolean.class, "thinking", "capabilities.thinking.supported"));
  }

  /** OpenRouter gives dollars per token, as strings, and -1 for a price that varies. */
  private static @Nullable Prices prices(JsonElement listed) {
    Double input = price(listed, "prompt");
    Double output = price(listed, "completion");
    return input == null || output == null
        ? null
        : Prices.of(
            input,
            output,
            price(listed, "input_cache_read"),
            price(listed, "input_cache_write"),
            null);
  }

  private static @Nullable Double price(JsonElement listed, String kind) {
    String perToken = first(listed, String.class, "pricing." + kind);
    return perToken != null && perToken.matches("\\d{1,3}(\\.\\d+)?")
        ? Double.parseDouble(perToken) * PER_MILLION
        : null;
  }

  /** Null if there is no such list. */
  private static @Nullable Boolean lists(JsonElement listed, String path, String item) {
    return at(listed, path) instanceof JsonArray items
        ? items.contains(new JsonPrimitive(item))
        : null;
  }

  private static <T> @Nullable T first(JsonElement listed, Class<T> type, String... paths) {
    return Stream.of(paths)
        .flatMap(path -> Catalogue.bind(at(listed, path), type).stream())
        .findFirst()
        .orElse(null);
  }

  private static JsonElement at(JsonElement json, String path) {
    JsonElement found = json;
    for (String field : path.split("\\.", -1)) {
      found =
          found instanceof JsonObject object && object.has(field)
              ? object.get(field)
              : JsonNull.INSTANCE;
    }
    return found;
  }
}
