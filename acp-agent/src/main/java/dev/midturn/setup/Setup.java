package dev.midturn.setup;

import dev.midturn.config.Api;
import dev.midturn.config.ApiKey;
import dev.midturn.config.ConfigException;
import dev.midturn.config.ConfigWriter;
import dev.midturn.config.Endpoint;
import dev.midturn.config.Home;
import dev.midturn.config.ModelSettings;
import dev.midturn.config.Option;
import dev.midturn.config.Settings;
import dev.midturn.config.Value;
import dev.midturn.model.ModelCheck;
import dev.midturn.model.facts.KnownModels;
import dev.midturn.port.ModelException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Picks a provider and one of its server's models, checks it with one request, and saves it. */
public final class Setup {
  private final Interview user;
  private final Map<Option, String> flags;
  private final Map<String, String> env;
  private final ServerMenu servers;

  /** A model or an address among {@code flags} is not asked for. */
  public Setup(Interview user, Map<Option, String> flags, Map<String, String> env) {
    this.user = user;
    this.flags = flags;
    this.env = env;
    this.servers = new ServerMenu(user, flags, env);
  }

  /**
   * Asks until a model has answered and is saved. Returns false if that did not come about.
   *
   * @throws ConfigException if the present settings are broken, which the user has to fix first
   */
  public boolean run() {
    Settings settings = Settings.load(flags, env);
    KnownModels known = new KnownModels(settings);
    ModelSettings named = settings.model(flags.getOrDefault(Option.MODEL, ""));
    try {
      while (true) {
        try {
          Endpoint endpoint = servers.askKey(named == null ? servers.pick() : named.endpoint());
          List<String> listed = list(known, endpoint, named == null);
          String id = named == null ? new ModelMenu(user).pick(listed) : named.id();
          checkAndSave(new ModelSettings(id, endpoint, window(), null), known, settings.home());
          return true;
        } catch (ModelException e) {
          user.say(e.getMessage() + "\nNothing was saved.");
          if (named != null) {
            return false;
          }
          user.say("Try again, or leave with Ctrl+C.\n");
        }
      }
    } catch (IOException e) {
      user.say("\nNothing was saved: " + e.getMessage() + ".");
      return false;
    }
  }

  private @Nullable Integer window() {
    String given = flags.get(Option.CONTEXT_WINDOW);
    return given == null ? null : new Value(given, Option.CONTEXT_WINDOW.flag()).count();
  }

  /** Some gateways have no list, so a failure here stops nothing. */
  private List<String> list(KnownModels known, Endpoint endpoint, boolean explain) {
    String problem = "The server lists no models.";
    List<String> listed = List.of();
    try {
      listed = known.refreshServer(endpoint);
    } catch (ModelException | IOException e) {
      problem = String.valueOf(e.getMessage());
    }
    if (explain && listed.isEmpty()) {
      user.say(problem);
    }
    return listed;
  }

  private void checkAndSave(ModelSettings model, KnownModels known, Home home)
      throws IOException, ModelException {
    user.say("Checking " + model.name() + " ...");
    ModelCheck.run(model);
    ConfigWriter.saveDefault(home, model);
    user.say("It answers. Saved as the default model in " + home.configFile() + ".");
    if (model.endpoint().api() != Api.OLLAMA) {
      try {
        known.refreshCatalogue();
      } catch (IOException e) {
        user.say(e.getMessage() + ". `midturn models` tries again.");
      }
    }
    user.say("It has " + ModelReport.describe(model, known) + ".");
    ApiKey key = model.endpoint().key();
    if (key.secret() != null && key.variable() != null) {
      user.say(
          "The key was not saved. It is read from "
              + key.variable()
              + ", so set that wherever midturn starts, also for your editor.");
    }
    for (Option option : List.of(Option.MODEL, Option.BASE_URL)) {
      if (!env.getOrDefault(option.variable(), "").isBlank()) {
        user.say(
            option.variable()
                + " is set, and overrides what was saved. Unset it to use this model.");
      }
    }
  }
}
