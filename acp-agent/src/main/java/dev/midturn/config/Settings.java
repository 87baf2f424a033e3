package dev.midturn.config;

import dev.midturn.inbox.Limits;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.session.Budgets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The settings in force. A flag goes before a variable, and a variable before the config file. */
public final class Settings {
  /** The name of the built-in scripted model. */
  public static final String DEMO = "demo";

  private final Home home;
  private final ModelResolver models;
  private final ApprovalPolicy approve;
  private final int maxRequests;
  private final @Nullable Duration maxTime;
  private final @Nullable Long maxTokens;
  private final @Nullable Double maxCost;
  private final int maxPending;
  private final int maxReceipts;
  private final Duration idleTimeout;

  // Without lambdas: this runs before the first answer, and each would cost start-up time.
  private Settings(Home home, List<Layer> layers, Map<String, String> env) {
    this.home = home;
    models = new ModelResolver(layers, env);
    Value policy = Layer.first(layers, Option.APPROVE.key());
    approve = policy == null ? ApprovalPolicy.ASK : policy.policy();
    maxRequests = count(layers, Option.MAX_REQUESTS, Budgets.DEFAULT.maxRequests());
    maxPending = count(layers, Option.MAX_PENDING, Limits.DEFAULT.maxPending());
    maxReceipts = count(layers, Option.MAX_RECEIPTS, Limits.DEFAULT.maxReceipts());
    Value time = Layer.first(layers, Option.MAX_SECONDS.key());
    maxTime = time == null ? null : time.seconds();
    Value tokens = Layer.first(layers, Option.MAX_TOKENS.key());
    maxTokens = tokens == null ? null : tokens.wholeNumber(Long.MAX_VALUE);
    Value cost = Layer.first(layers, Option.MAX_COST.key());
    maxCost = cost == null ? null : cost.dollars();
    Value idle = Layer.first(layers, Option.IDLE_TIMEOUT.key());
    idleTimeout = idle == null ? Duration.ofMinutes(10) : idle.seconds();
  }

  /**
   * Reads the config file and merges it with {@code flags} and {@code env}.
   *
   * @throws ConfigException if a setting in force cannot be used
   */
  public static Settings load(Map<Option, String> flags, Map<String, String> env) {
    Layer given = new Layer();
    Layer variables = new Layer();
    for (Option option : Option.values()) {
      given.put(option.key(), flags.get(option), option.flag());
      variables.put(option.key(), env.get(option.variable()), option.variable());
    }
    Home home = Home.of(env);
    List<Layer> layers = new ArrayList<>(List.of(given, variables));
    layers.addAll(ConfigFile.read(home.configFile()));
    Settings settings = new Settings(home, layers, env);
    for (String name : settings.modelNames()) {
      // A wrong address or price is reported now, and not in the middle of a session.
      var unused = settings.model(name);
    }
    return settings;
  }

  public Home home() {
    return home;
  }

  public ApprovalPolicy approve() {
    return approve;
  }

  public int maxRequests() {
    return maxRequests;
  }

  public @Nullable Duration maxTime() {
    return maxTime;
  }

  public @Nullable Long maxTokens() {
    return maxTokens;
  }

  public @Nullable Double maxCost() {
    return maxCost;
  }

  public int maxPending() {
    return maxPending;
  }

  public int maxReceipts() {
    return maxReceipts;
  }

  /** The configured models, the default first. */
  public List<String> modelNames() {
    return models.names();
  }

  /** How to reach any {@code PROVIDER/NAME}, configured or not. Null for any other name. */
  public @Nullable ModelSettings model(String name) {
    Provider provider = Provider.of(name);
    return provider == null ? null : models.resolve(name, provider, idleTimeout);
  }

  /** The model keys, so that they can be kept from commands. */
  public Set<String> secrets() {
    return models.secrets();
  }

  private static int count(List<Layer> layers, Option option, int fallback) {
    Value value = Layer.first(layers, option.key());
    return value == null ? fallback : value.count();
  }
}
