package dev.midturn.setup;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.config.ApiKey;
import dev.midturn.config.ConfigException;
import dev.midturn.config.Endpoint;
import dev.midturn.config.Option;
import dev.midturn.config.Provider;
import dev.midturn.config.Settings;
import dev.midturn.config.Value;
import dev.midturn.port.ModelException;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks where the model runs, and with which key. */
record ServerMenu(Interview user, Map<Option, String> flags, Map<String, String> env) {
  /** ChatGPT is listed after "Local", so that the others keep the numbers that scripts may type. */
  private static final List<Provider> PROVIDERS =
      Stream.of(Provider.values()).filter(provider -> provider != Provider.CHATGPT).toList();

  private static final String LOCAL = "local";
  private static final URI LOCAL_URL = URI.create("http://127.0.0.1:8080/v1");

  /** The server, with whatever key the present settings would send to it. */
  Endpoint pick() throws IOException, ModelException {
    Provider provider = askProvider();
    URI url =
        provider == null
            ? askUrl(LOCAL_URL)
            : provider == Provider.OLLAMA || flags.containsKey(Option.BASE_URL)
                ? askUrl(provider.defaultUrl())
                : provider.defaultUrl();
    String any = requireNonNullElse(provider, Provider.OPENAI).prefix() + "any";
    Map<Option, String> asked = new HashMap<>(flags);
    asked.putAll(Map.of(Option.MODEL, any, Option.BASE_URL, url.toString()));
    Settings settings = Settings.load(asked, env);
    return settings.require(settings.choose(any)).endpoint();
  }

  /**
   * Asks for the key, or signs in. An answer of {@code $NAME} saves the variable's name, and not
   * its value.
   */
  Endpoint askKey(Endpoint known) throws IOException, ModelException {
    if (known.provider() == Provider.CHATGPT) {
      new ChatGptAccount(user, Settings.load(flags, env), env).signIn();
      return known;
    }
    while (known.provider() != Provider.OLLAMA) {
      String typed =
          user.askSecret("API key, or $VARIABLE (not shown; Enter for " + known.key() + ")");
      try {
        ApiKey key = typed.isEmpty() ? known.key() : keyOf(new Value(typed, "That"));
        if (key.secret() != null || typed.isEmpty()) {
          return known.withKey(key);
        }
        user.say("That variable is not set.");
      } catch (ConfigException e) {
        user.say(e.getMessage() + ".");
      }
    }
    return known;
  }

  private ApiKey keyOf(Value typed) {
    return typed.text().startsWith("$")
        ? ApiKey.inVariable(typed.variableName(), env)
        : new ApiKey(typed.secret(), null);
  }

  /** Null for any other OpenAI-style server. */
  private @Nullable Provider askProvider() throws IOException {
    user.say("Where does the model run?");
    for (Provider provider : PROVIDERS) {
      show(
          PROVIDERS.indexOf(provider),
          provider.title(),
          hasKey(provider) ? provider.keyVariable() + " is set" : "");
    }
    show(PROVIDERS.size(), "Local", "llama.cpp, vLLM, LM Studio, or any other OpenAI-style server");
    show(
        PROVIDERS.size() + 1,
        Provider.CHATGPT.title(),
        "sign in to use your plan, with no API key");
    Provider likely = PROVIDERS.stream().filter(this::hasKey).findFirst().orElse(null);
    while (true) {
      String typed =
          user.ask(
                  "Provider ("
                      + (likely == null ? "its number or name" : "Enter for " + likely.title())
                      + ")")
              .toLowerCase(Locale.ROOT);
      for (Provider provider : PROVIDERS) {
        if (names(typed, PROVIDERS.indexOf(provider), provider.id())
            || (typed.isEmpty() && provider == likely)) {
          return provider;
        }
      }
      if (names(typed, PROVIDERS.size(), LOCAL)) {
        return null;
      } else if (names(typed, PROVIDERS.size() + 1, Provider.CHATGPT.id())) {
        return Provider.CHATGPT;
      }
      user.say("Type a number or a name from the list.");
    }
  }

  private URI askUrl(URI usual) throws IOException {
    String given = flags.get(Option.BASE_URL);
    if (given != null) {
      return new Value(given, Option.BASE_URL.flag()).url();
    }
    while (true) {
      String typed = user.ask("Address (Enter for " + usual + ")");
      try {
        return typed.isEmpty() ? usual : new Value(typed, "That").url();
      } catch (ConfigException e) {
        user.say(e.getMessage() + ".");
      }
    }
  }

  private boolean hasKey(Provider provider) {
    String variable = provider.keyVariable();
    return variable != null && !env.getOrDefault(variable, "").isBlank();
  }

  private void show(int index, String title, String remark) {
    user.say(String.format(Locale.ROOT, "%3d  %-11s %s", index + 1, title, remark).stripTrailing());
  }

  private static boolean names(String typed, int index, String name) {
    return typed.equals(name) || typed.equals(Integer.toString(index + 1));
  }
}
