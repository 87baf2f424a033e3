package dev.midturn.setup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.config.ConfigException;
import dev.midturn.config.ConfigWriter;
import dev.midturn.config.Endpoint;
import dev.midturn.config.Home;
import dev.midturn.config.ModelSettings;
import dev.midturn.config.Option;
import dev.midturn.config.Provider;
import dev.midturn.config.Settings;
import dev.midturn.config.Value;
import dev.midturn.model.ServerProbe;
import dev.midturn.port.ModelException;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Picks a provider and one of its server's models, checks it with one request, and saves it. */
public final class Setup {
  private record Choice(Endpoint endpoint, ServerProbe.Offer offer) {}

  private final Dialog dialog;
  private final Map<Option, String> flags;
  private final Map<String, String> env;

  /** A model or an address among {@code flags} is not asked for. */
  public Setup(Dialog dialog, Map<Option, String> flags, Map<String, String> env) {
    this.flags = flags;
    this.dialog = dialog;
    this.env = env;
  }

  /**
   * Asks until a model has answered and is saved. Returns false if that did not come about.
   *
   * @throws ConfigException if the present settings are broken, which the user has to mend first
   */
  public boolean run() {
    Settings settings = Settings.load(flags, env);
    ModelSettings named = settings.model(flags.getOrDefault(Option.MODEL, ""));
    try {
      while (true) {
        try {
          checkAndSave(
              named == null
                  ? choose()
                  : new Choice(askKey(named.endpoint()), new ServerProbe.Offer(named.id(), null)),
              settings.home());
          return true;
        } catch (ModelException e) {
          dialog.say(e.getMessage() + "\nNothing was saved.");
          if (named != null) {
            return false;
          }
          dialog.say("Try again, or leave with Ctrl+C.\n");
        }
      }
    } catch (IOException e) {
      dialog.say("\nNothing was saved: " + e.getMessage() + ".");
      return false;
    }
  }

  private Choice choose() throws IOException, ModelException {
    Provider provider = askProvider();
    Endpoint endpoint = askKey(knownEndpoint(provider, askUrl(provider)));
    return new Choice(endpoint, new ModelMenu(dialog).pick(endpoint));
  }

  private void checkAndSave(Choice choice, Home home) throws IOException, ModelException {
    Endpoint endpoint = choice.endpoint();
    Provider provider = endpoint.provider();
    ServerProbe.Offer offer = choice.offer();
    ModelSettings model =
        new ModelSettings(
            offer.id(),
            endpoint,
            requireNonNullElse(offer.contextWindow(), provider.defaultWindow()),
            null);
    dialog.say("Checking " + model.name() + " ...");
    ServerProbe.check(model);
    String key = endpoint.key();
    boolean fromVariable = key != null && key.equals(variableKey(provider));
    ConfigWriter.saveDefault(
        home, model.name(), endpoint.url(), fromVariable ? null : key, offer.contextWindow());
    dialog.say("It answers. Saved as the default model in " + home.configFile() + ".");
    if (fromVariable) {
      dialog.say("The key stays in " + provider.keyVariable() + ", so your editor needs it too.");
    }
    for (Option option : List.of(Option.MODEL, Option.BASE_URL)) {
      if (!env.getOrDefault(option.variable(), "").isBlank()) {
        dialog.say(option.variable() + " is set, and goes before the file.");
      }
    }
  }

  private Provider askProvider() throws IOException {
    dialog.say(
        """
        Where does the model run?
          1  openai     OpenAI, or any server like it: llama.cpp, vLLM, LM Studio, OpenRouter
          2  anthropic  Anthropic
          3  ollama     Ollama\
        """);
    while (true) {
      Provider provider =
          switch (dialog.ask("Provider (1-3)").toLowerCase(Locale.ROOT)) {
            case "1", "openai" -> Provider.OPENAI;
            case "2", "anthropic" -> Provider.ANTHROPIC;
            case "3", "ollama" -> Provider.OLLAMA;
            default -> null;
          };
      if (provider != null) {
        return provider;
      }
    }
  }

  private URI askUrl(Provider provider) throws IOException {
    String given = flags.get(Option.BASE_URL);
    if (given != null) {
      return new Value(given, Option.BASE_URL.flag()).url();
    }
    while (true) {
      String typed = dialog.ask("Address (Enter for " + provider.defaultUrl() + ")");
      try {
        return typed.isEmpty() ? provider.defaultUrl() : new Value(typed, "That").url();
      } catch (ConfigException e) {
        dialog.say(e.getMessage() + ".");
      }
    }
  }

  /** The endpoint with whatever key the present settings would send to it. */
  private Endpoint knownEndpoint(Provider provider, URI url) {
    String any = provider.prefix() + "any";
    Settings settings =
        Settings.load(Map.of(Option.MODEL, any, Option.BASE_URL, url.toString()), env);
    return requireNonNull(settings.model(any)).endpoint();
  }

  private Endpoint askKey(Endpoint known) throws IOException {
    Provider provider = known.provider();
    String key = known.key();
    String otherwise =
        key == null
            ? "none"
            : key.equals(variableKey(provider)) ? provider.keyVariable() : "the saved one";
    while (provider != Provider.OLLAMA) {
      String typed = dialog.askSecret("API key (not shown; Enter for " + otherwise + ")");
      try {
        key = typed.isEmpty() ? key : new Value(typed, "That").secret();
        break;
      } catch (ConfigException e) {
        dialog.say(e.getMessage() + ".");
      }
    }
    return new Endpoint(provider, known.url(), key, known.idleTimeout());
  }

  private String variableKey(Provider provider) {
    String variable = provider.keyVariable();
    return variable == null ? "" : env.getOrDefault(variable, "").strip();
  }
}
