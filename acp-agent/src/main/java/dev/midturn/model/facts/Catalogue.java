package dev.midturn.model.facts;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.annotations.SerializedName;
import dev.midturn.config.Prices;
import dev.midturn.config.Provider;
import dev.midturn.config.Value;
import dev.midturn.net.HttpClients;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Reads the models.dev catalogue. An entry of another shape than expected is passed over. */
final class Catalogue {
  private static final int MAX_BYTES = 64 << 20;
  private static final Duration TIME_LIMIT = Duration.ofSeconds(30);

  record Source(@Nullable String api, Map<String, JsonElement> models) {}

  record Listed(
      @SerializedName("tool_call") @Nullable Boolean usesTools,
      @Nullable Boolean reasoning,
      @Nullable Modalities modalities,
      @Nullable Sizes limit,
      @Nullable Cost cost) {
    ModelFacts toFacts() {
      Sizes sizes = requireNonNullElse(limit, new Sizes(null, null, null));
      return new ModelFacts(
          sizes.input() == null || sizes.input() == 0 ? sizes.context() : sizes.input(),
          sizes.output(),
          cost == null ? null : cost.toPrices(),
          modalities == null ? null : modalities.input().contains("image"),
          reasoning);
    }
  }

  record Modalities(List<String> input) {}

  record Sizes(@Nullable Integer context, @Nullable Integer input, @Nullable Integer output) {}

  /** A model's prices, or with a {@code tier} those for longer prompts. */
  record Cost(
      double input,
      double output,
      @SerializedName("cache_read") @Nullable Double cacheRead,
      @SerializedName("cache_write") @Nullable Double cacheWrite,
      @Nullable Threshold tier,
      @Nullable List<Cost> tiers) {
    Prices toPrices() {
      Prices.Tier dearer = null;
      List<Cost> longestFirst = new ArrayList<>(requireNonNullElse(tiers, List.of()));
      longestFirst.sort(Comparator.comparingLong(Cost::from).reversed());
      for (Cost step : longestFirst) {
        dearer = new Prices.Tier(step.from(), step.below(dearer));
      }
      return below(dearer);
    }

    private long from() {
      return tier == null ? Long.MAX_VALUE : tier.size();
    }

    private Prices below(Prices.@Nullable Tier dearer) {
      return Prices.of(input, output, cacheRead, cacheWrite, dearer);
    }
  }

  record Threshold(long size) {}

  private Catalogue() {}

  /** The models that can use tools, by their server's address. */
  static Map<URI, Map<String, ModelFacts>> fetch(URI url, @Nullable Value proxy)
      throws IOException {
    Map<URI, Map<String, ModelFacts>> servers = new LinkedHashMap<>();
    try {
      if (Json.parse(download(url, proxy)) instanceof JsonObject sources) {
        for (String id : sources.keySet()) {
          Source source = bind(sources.get(id), Source.class).orElse(null);
          if (source != null) {
            addressOf(id, source).ifPresent(at -> servers.putIfAbsent(at, models(source)));
          }
        }
      }
    } catch (IOException | JsonException e) {
      throw new IOException("The catalogue at " + url + " cannot be read: " + e.getMessage(), e);
    }
    if (servers.isEmpty()) {
      throw new IOException("The catalogue at " + url + " lists no providers");
    }
    return servers;
  }

  static <T> Optional<T> bind(JsonElement json, Class<T> type) {
    try {
      return Optional.of(Json.bind(json, type, ""));
    } catch (JsonException odd) {
      return Optional.empty();
    }
  }

  private static Map<String, ModelFacts> models(Source source) {
    Map<String, ModelFacts> models = new LinkedHashMap<>();
    for (var model : source.models().entrySet()) {
      bind(model.getValue(), Listed.class)
          .filter(listed -> requireNonNullElse(listed.usesTools(), true))
          .ifPresent(listed -> models.put(model.getKey(), listed.toFacts()));
    }
    return models;
  }

  /**
   * Where a provider's facts are filed. An address that is a template is not used, and nor is a
   * local one, since this user may run something else there.
   */
  private static Optional<URI> addressOf(String id, Source source) {
    Provider own = Provider.of(id + "/any");
    if (own != null) {
      return Optional.of(own.defaultUrl());
    }
    return Optional.ofNullable(source.api())
        .filter(api -> api.matches("https://[\\w.-]+(:\\d+)?(/[\\w./-]*)?"))
        .map(URI::create)
        .or(() -> UnlistedHosts.keyOf(id));
  }

  private static String download(URI url, @Nullable Value proxy) throws IOException {
    if (url.getScheme().equals("file")) {
      if (!Files.isRegularFile(Path.of(url))) {
        throw new IOException("there is no such file");
      }
      return Files.readString(Path.of(url));
    }
    Request request =
        new Request.Builder().url(url.toString()).header("User-Agent", "midturn").build();
    try (Response response =
        HttpClients.to(url, proxy).callTimeout(TIME_LIMIT).build().newCall(request).execute()) {
      if (!response.isSuccessful()) {
        throw new IOException("status " + response.code());
      }
      return response.peekBody(MAX_BYTES).string();
    }
  }
}
