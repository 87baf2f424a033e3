package dev.midturn.config;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which address, key, window and prices belong to which model.
 *
 * <p>A layer speaks of the model that it names, or of the default model if it names none. So
 * choosing another provider with a flag never sends that provider's key to the file's address, and
 * a key in the file goes only to the address that it was saved with.
 */
final class ModelResolver {
  private final List<Layer> layers;
  private final Map<String, String> env;
  private final List<String> names;

  ModelResolver(List<Layer> layers, Map<String, String> env) {
    this.layers = layers;
    this.env = env;
    Set<String> named = new LinkedHashSet<>();
    for (Layer layer : layers) {
      String model = layer.model();
      if (model != null) {
        named.add(model);
      }
    }
    this.names = List.copyOf(named);
  }

  /** Every model that a layer names, the default first. */
  List<String> names() {
    return names;
  }

  ModelSettings resolve(String name, Provider provider, Duration idleTimeout) {
    List<Layer> own = new ArrayList<>();
    List<Layer> siblings = new ArrayList<>();
    for (Layer layer : layers) {
      String subject = requireNonNullElse(layer.model(), names.isEmpty() ? name : names.get(0));
      if (subject.equals(name)) {
        own.add(layer);
      } else if (Provider.of(subject) == provider) {
        siblings.add(layer);
      }
    }
    List<Layer> related = new ArrayList<>(own);
    related.addAll(siblings);
    URI url = url(related, provider);
    Value window = Layer.first(own, Option.CONTEXT_WINDOW.key());
    return new ModelSettings(
        name.substring(provider.prefix().length()),
        new Endpoint(provider, url, key(related, provider, url), idleTimeout),
        window == null ? provider.defaultWindow() : window.count(),
        prices(own));
  }

  /** Every key in the variables and the file, whichever model it is for. */
  Set<String> secrets() {
    Set<String> secrets = new HashSet<>();
    for (Provider provider : Provider.values()) {
      Value key = variableKey(provider);
      if (key != null) {
        secrets.add(key.text());
      }
    }
    for (Layer layer : layers) {
      Value key = layer.get(Layer.API_KEY);
      if (key != null) {
        secrets.add(key.text());
      }
    }
    return secrets;
  }

  /** The address in the first layer that describes a server. A key alone means the provider's. */
  private static URI url(List<Layer> candidates, Provider provider) {
    for (Layer layer : candidates) {
      Value url = layer.get(Option.BASE_URL.key());
      if (url != null) {
        return url.url();
      }
      if (layer.get(Layer.API_KEY) != null) {
        break;
      }
    }
    return provider.defaultUrl();
  }

  private @Nullable String key(List<Layer> related, Provider provider, URI url) {
    Value key = variableKey(provider);
    // The variable holds the provider's own key, so a key saved for another server goes first.
    if (key == null || !url.equals(provider.defaultUrl())) {
      for (Layer layer : related) {
        Value saved = layer.get(Layer.API_KEY);
        if (saved != null && url(List.of(layer), provider).equals(url)) {
          return saved.secret();
        }
      }
    }
    return key == null ? null : key.secret();
  }

  private @Nullable Value variableKey(Provider provider) {
    String variable = provider.keyVariable();
    if (variable == null) {
      return null;
    }
    String key = env.getOrDefault(variable, "").strip();
    return key.isEmpty() ? null : new Value(key, variable);
  }

  private static @Nullable Prices prices(List<Layer> own) {
    Value input = Layer.first(own, Layer.INPUT_PRICE);
    Value output = Layer.first(own, Layer.OUTPUT_PRICE);
    if (input == null || output == null) {
      Value lone = input == null ? output : input;
      if (lone != null) {
        throw new ConfigException(lone.origin() + " needs both input-price and output-price");
      }
      return null;
    }
    return new Prices(
        input.dollars(),
        output.dollars(),
        requireNonNullElse(Layer.first(own, Layer.CACHE_READ_PRICE), input).dollars(),
        requireNonNullElse(Layer.first(own, Layer.CACHE_WRITE_PRICE), input).dollars());
  }
}
