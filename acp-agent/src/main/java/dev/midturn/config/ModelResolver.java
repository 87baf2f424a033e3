package dev.midturn.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.port.Effort;
import dev.midturn.port.ModelChoice;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which address, key, window and prices belong to which model.
 *
 * <p>The settings of a layer apply to the model that it names, or to the default model if it names
 * none. A key or a header is sent only to the address in its own layer, and a provider's key
 * variable only to that provider.
 */
final class ModelResolver {
  private final List<Layer> given;
  private final List<Layer> layers;
  private final Map<String, String> env;
  private final List<String> names;

  /** {@code given} are the flags and the variables, and {@code file} the parts of the file. */
  ModelResolver(List<Layer> given, List<Layer> file, Map<String, String> env) {
    this.given = given;
    this.layers = new ArrayList<>(given);
    this.layers.addAll(file);
    this.env = env;
    this.names = layers.stream().map(Layer::model).filter(Objects::nonNull).distinct().toList();
  }

  /** Every model that a layer names, the default first. */
  List<String> names() {
    return names;
  }

  /** The model that the user has named for this run, whatever a session used before. */
  @Nullable String flagged() {
    return given.get(0).model();
  }

  boolean hasOwnAddress(String name, Provider provider) {
    return firstWithAddress(layersOf(name), provider) != null;
  }

  /**
   * Finds the address and API of {@code name}. A model that is {@code typed}, or that a flag or a
   * variable names, may borrow the address of another model of its provider. A model that only the
   * file names never borrows, since it could be meant for either server; it then gets no address.
   */
  ModelChoice choose(String name, Provider provider, boolean typed) {
    List<Layer> deciding = new ArrayList<>(layersOf(name));
    if (!hasOwnAddress(name, provider)) {
      Layer lender = firstWithAddress(layersOf(provider), provider);
      if (lender != null && (typed || isGiven(name))) {
        deciding.add(lender);
      } else if (lender != null && !provider.isAt(addressIn(lender, provider))) {
        return ModelChoice.named(name);
      }
    }
    URI url = addressIn(firstWithAddress(deciding, provider), provider);
    return new ModelChoice(
        name, url.toString(), api(deciding, provider, provider.apiAt(url)).label());
  }

  /** Keeps the address of {@code last}, and its API unless the settings now name another. */
  ModelChoice resume(ModelChoice last, Provider provider) {
    return new ModelChoice(
        last.name(), last.address(), api(layersOf(last.name()), provider, apiOf(last)).label());
  }

  /** {@code choice} must have an address. */
  ModelSettings resolve(ModelChoice choice, Provider provider, Duration idleTimeout) {
    URI url = URI.create(requireNonNull(choice.address()));
    List<Layer> own = layersOf(choice.name());
    List<Header> headers =
        own.stream()
            .filter(it -> !it.headers().isEmpty() && url.equals(addressBeside(it, provider)))
            .flatMap(it -> it.headers().stream())
            .toList();
    Value window = Layer.first(own, Option.CONTEXT_WINDOW.key());
    return new ModelSettings(
        choice.name().substring(provider.prefix().length()),
        new Endpoint(
            provider,
            apiOf(choice),
            url,
            key(own, provider, url),
            headers,
            ProxyVariables.proxyFor(url, env),
            idleTimeout),
        window == null ? null : window.count(),
        prices(own));
  }

  /** Taken from a flag or a variable, else from the model's heading, else from the file's top. */
  @Nullable Effort effort(String name) {
    List<Layer> deciding = new ArrayList<>(given);
    for (Layer heading : layers.subList(given.size() + 1, layers.size())) {
      if (name.equals(heading.model())) {
        deciding.add(heading);
      }
    }
    deciding.add(layers.get(given.size()));
    Value effort = Layer.first(deciding, Option.EFFORT.key());
    return effort == null ? null : effort.effort();
  }

  /** Every key in the variables and the file, whichever model it is for. */
  Set<String> secrets() {
    Set<String> secrets = new HashSet<>();
    for (Provider provider : Provider.values()) {
      secrets.add(valueOf(provider.keyVariable()));
    }
    for (Layer layer : layers) {
      Value key = layer.get(Layer.API_KEY);
      Value variable = layer.get(Layer.API_KEY_ENV);
      secrets.add(key == null ? "" : key.text());
      secrets.add(valueOf(variable == null ? null : variable.variableName()));
      for (Header header : layer.headers()) {
        secrets.add(header.isSecret() ? header.credential() : "");
      }
    }
    secrets.remove("");
    return secrets;
  }

  private boolean isGiven(String name) {
    Value model = Layer.first(given, Option.MODEL.key());
    return !names.contains(name) || (model != null && model.text().equals(name));
  }

  private List<Layer> layersOf(String name) {
    return layers.stream().filter(it -> names.isEmpty() || subject(it).equals(name)).toList();
  }

  private List<Layer> layersOf(Provider provider) {
    return layers.stream()
        .filter(it -> !names.isEmpty() && Provider.of(subject(it)) == provider)
        .toList();
  }

  private String subject(Layer layer) {
    return requireNonNullElse(layer.model(), names.get(0));
  }

  private ApiKey key(List<Layer> own, Provider provider, URI url) {
    if (provider == Provider.CHATGPT) {
      // Never OPENAI_API_KEY, which would charge for what the user takes to be in their plan.
      return new ApiKey(null, null, Home.of(env).signIns());
    }
    Provider owner = Provider.at(url);
    String ownersVariable = owner == null ? null : owner.keyVariable();
    ApiKey owners = ownersVariable == null ? ApiKey.NONE : ApiKey.inVariable(ownersVariable, env);
    List<Layer> related = new ArrayList<>(own);
    related.addAll(layersOf(provider));
    for (Layer layer : related) {
      Value variable = layer.get(Layer.API_KEY_ENV);
      Value saved = layer.get(Layer.API_KEY);
      if (variable != null && saved != null) {
        throw new ConfigException(variable.origin() + " and api-key both give a key; remove one");
      } else if (variable != null && url.equals(layer.address(provider))) {
        return ApiKey.inVariable(variable.variableName(), env);
      } else if (saved != null && url.equals(layer.address(provider))) {
        return owner == provider && owners.secret() != null
            ? owners
            : new ApiKey(saved.secret(), null);
      }
    }
    return owners;
  }

  /** The address that the file gives the model of {@code layer}, whatever the flags say. */
  private URI addressBeside(Layer layer, Provider provider) {
    List<Layer> saved = new ArrayList<>(layersOf(subject(layer)));
    saved.removeAll(given);
    saved.add(0, layer);
    return addressIn(firstWithAddress(saved, provider), provider);
  }

  private String valueOf(@Nullable String variable) {
    return variable == null ? "" : env.getOrDefault(variable, "").strip();
  }

  private static @Nullable Layer firstWithAddress(List<Layer> candidates, Provider provider) {
    return candidates.stream()
        .filter(layer -> layer.address(provider) != null)
        .findFirst()
        .orElse(null);
  }

  private static URI addressIn(@Nullable Layer layer, Provider provider) {
    return requireNonNullElse(
        layer == null ? null : layer.address(provider), provider.defaultUrl());
  }

  private static Api api(List<Layer> deciding, Provider provider, Api otherwise) {
    Value named = Layer.first(deciding, Option.API.key());
    if (named != null && !provider.isOpenAiStyle()) {
      throw new ConfigException(
          named.origin() + " is for OpenAI-style models, not for " + provider.prefix() + "NAME");
    }
    return named == null ? otherwise : named.api();
  }

  private static Api apiOf(ModelChoice choice) {
    return Api.valueOf(requireNonNull(choice.api()).toUpperCase(Locale.ROOT));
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
    Value read = Layer.first(own, Layer.CACHE_READ_PRICE);
    Value write = Layer.first(own, Layer.CACHE_WRITE_PRICE);
    return Prices.of(
        input.dollars(),
        output.dollars(),
        read == null ? null : read.dollars(),
        write == null ? null : write.dollars(),
        null);
  }
}
