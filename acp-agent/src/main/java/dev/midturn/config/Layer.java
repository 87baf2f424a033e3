package dev.midturn.config;

import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One source of settings, by config key: the flags, the variables, or a part of the file. */
record Layer(Map<String, Value> values, List<Header> headers) {
  static final String API_KEY = "api-key";
  static final String API_KEY_ENV = "api-key-env";
  static final String HEADER = "header";
  static final String INPUT_PRICE = "input-price";
  static final String OUTPUT_PRICE = "output-price";
  static final String CACHE_READ_PRICE = "cache-read-price";
  static final String CACHE_WRITE_PRICE = "cache-write-price";

  /** The keys that describe one model, and so may stand under its heading. */
  static final List<String> MODEL_KEYS =
      List.of(
          Option.BASE_URL.key(),
          Option.API.key(),
          API_KEY,
          API_KEY_ENV,
          HEADER,
          Option.CONTEXT_WINDOW.key(),
          INPUT_PRICE,
          OUTPUT_PRICE,
          CACHE_READ_PRICE,
          CACHE_WRITE_PRICE);

  Layer() {
    this(new HashMap<>(), new ArrayList<>());
  }

  /** An empty value counts as none. */
  void put(String key, @Nullable String text, String origin) {
    if (text != null && !text.isBlank()) {
      values.put(key, new Value(text.strip(), origin));
    }
  }

  @Nullable Value get(String key) {
    return values.get(key);
  }

  @Nullable String model() {
    Value model = get(Option.MODEL.key());
    return model == null ? null : model.model();
  }

  /**
   * The address that this layer gives its model, if any. A key with no address means the provider's
   * default address.
   */
  @Nullable URI address(Provider provider) {
    Value url = get(Option.BASE_URL.key());
    if (url != null) {
      return url.url();
    }
    return get(API_KEY) == null && get(API_KEY_ENV) == null ? null : provider.defaultUrl();
  }

  /** The value of {@code key} in the first of {@code layers} that has one. */
  static @Nullable Value first(List<Layer> layers, String key) {
    return layers.stream()
        .map(layer -> layer.get(key))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }
}
