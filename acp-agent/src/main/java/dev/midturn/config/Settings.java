package dev.midturn.config;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.inbox.Limits;
import dev.midturn.inbox.Timing;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Effort;
import dev.midturn.port.ModelChoice;
import dev.midturn.port.ModelException;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.session.Budgets;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The settings in force. A flag overrides a variable, and a variable overrides the config file. */
public final class Settings {
  /** The name of the built-in scripted model. */
  public static final String DEMO = "demo";

  private final Home home;
  private final Map<String, String> env;
  private final ModelResolver models;
  private final @Nullable Value catalogueUrl;
  private final ApprovalPolicy approve;
  private final Timing steerTiming;
  private final @Nullable String notifyCommand;
  private final List<Path> sandboxWrite;
  private final List<Path> sandboxRead;
  private final List<String> allowHosts;
  private final List<McpServer> mcpServers;
  private final int maxRequests;
  private final @Nullable Duration maxTime;
  private final @Nullable Long maxTokens;
  private final @Nullable Double maxCost;
  private final int maxPending;
  private final int maxReceipts;
  private final Duration idleTimeout;

  private Settings(
      Home home, List<Layer> given, ConfigFile.Contents contents, Map<String, String> env) {
    List<Layer> file = contents.layers();
    this.home = home;
    this.env = env;
    models = new ModelResolver(given, file, env);
    List<Layer> layers = new ArrayList<>(given);
    layers.addAll(file);
    catalogueUrl = Layer.first(layers, Option.CATALOGUE_URL.key());
    approve = read(layers, Option.APPROVE, Value::policy).orElse(ApprovalPolicy.AUTO);
    Function<Value, List<Path>> folders = value -> value.folders(Home.userHome(env));
    sandboxWrite = read(layers, Option.SANDBOX_WRITE, folders).orElse(List.of());
    sandboxRead = read(layers, Option.SANDBOX_READ, folders).orElse(List.of());
    allowHosts = read(layers, Option.ALLOW_HOSTS, Value::hosts).orElse(List.of());
    mcpServers = contents.mcpServers();
    steerTiming = read(layers, Option.STEER_TIMING, Value::timing).orElse(Timing.HOLD);
    notifyCommand = read(layers, Option.NOTIFY, Value::text).orElse(null);
    maxRequests =
        read(layers, Option.MAX_REQUESTS, Value::count).orElse(Budgets.DEFAULT.maxRequests());
    maxPending = read(layers, Option.MAX_PENDING, Value::count).orElse(Limits.DEFAULT.maxPending());
    maxReceipts =
        read(layers, Option.MAX_RECEIPTS, Value::count).orElse(Limits.DEFAULT.maxReceipts());
    maxTime = read(layers, Option.MAX_SECONDS, Value::seconds).orElse(null);
    maxTokens =
        read(layers, Option.MAX_TOKENS, value -> value.wholeNumber(Long.MAX_VALUE)).orElse(null);
    maxCost = read(layers, Option.MAX_COST, Value::dollars).orElse(null);
    idleTimeout = read(layers, Option.IDLE_TIMEOUT, Value::seconds).orElse(Duration.ofMinutes(10));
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
    Settings settings =
        new Settings(home, List.of(given, variables), ConfigFile.read(home.configFile(), env), env);
    for (String name : settings.modelNames()) {
      // A wrong address or price is reported now, and not in the middle of a session.
      var unused = settings.model(name);
      var unusedEffort = settings.effort(name);
    }
    return settings;
  }

  public Home home() {
    return home;
  }

  public ApprovalPolicy approve() {
    return approve;
  }

  public @Nullable String notifyCommand() {
    return notifyCommand;
  }

  public Timing steerTiming() {
    return steerTiming;
  }

  /** The user's own home folder. */
  public Path userHome() {
    return Home.userHome(env);
  }

  public List<Path> sandboxWrite() {
    return sandboxWrite;
  }

  public List<Path> sandboxRead() {
    return sandboxRead;
  }

  /** Each is {@code [private:][*.]HOST}, in lower case. */
  public List<String> allowHosts() {
    return allowHosts;
  }

  /** The MCP servers of the config file. */
  public List<McpServer> mcpServers() {
    return mcpServers;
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

  /** The address and API that a new session would use for {@code name}. */
  public ModelChoice choose(String name) {
    return choose(name, false);
  }

  /** The same for a name that the user has typed, which counts as {@code --model} does. */
  public ModelChoice chooseTyped(String name) {
    return choose(name, true);
  }

  private ModelChoice choose(String name, boolean typed) {
    Provider provider = Provider.of(name);
    return provider == null ? ModelChoice.named(name) : models.choose(name, provider, typed);
  }

  /**
   * The model for a reopened session that used {@code last}: that of {@code --model}, or else the
   * same one. It keeps its stored address, unless the settings now give it one.
   */
  public ModelChoice resume(ModelChoice last) {
    String name = requireNonNullElse(models.flagged(), last.name());
    Provider provider = Provider.of(name);
    if (provider == null) {
      return choose(modelNames().get(0)); // The demo, or a model given through the Java API.
    }
    return name.equals(last.name())
            && last.address() != null
            && !models.hasOwnAddress(name, provider)
        ? models.resume(last, provider)
        : choose(name);
  }

  /** How to reach any {@code PROVIDER/NAME}, configured or not. Null if it has no address. */
  public @Nullable ModelSettings model(String name) {
    return model(choose(name));
  }

  /** How to reach {@code choice}. The exception says what the settings lack for it. */
  public ModelSettings require(ModelChoice choice) throws ModelException {
    String problem =
        Provider.of(choice.name()) == null
            ? "\"%s\" is not a model. Run `midturn setup`, or pass --model PROVIDER/NAME."
            : "%1$s has no address. Another model of its provider has a base-url, and midturn does not guess which server is meant. Put a base-url under [%1$s] in the config file.";
    try {
      ModelSettings model = model(choice);
      if (model != null) {
        return model;
      }
      throw new ModelException(
          ModelException.Kind.NOT_CONFIGURED, problem.formatted(choice.name()));
    } catch (ConfigException e) {
      throw new ModelException(ModelException.Kind.NOT_CONFIGURED, e.getMessage());
    }
  }

  private @Nullable ModelSettings model(ModelChoice choice) {
    Provider provider = Provider.of(choice.name());
    return provider == null || choice.address() == null
        ? null
        : models.resolve(choice, provider, idleTimeout);
  }

  public @Nullable Effort effort(String model) {
    return models.effort(model);
  }

  /** Where the catalogue of models is. */
  public URI catalogueUrl() {
    return catalogueUrl == null
        ? URI.create("https://models.dev/api.json")
        : catalogueUrl.urlOrFile();
  }

  /** The proxy that the environment names for {@code url}. */
  public @Nullable Value proxyFor(URI url) {
    return ProxyVariables.proxyFor(url, env);
  }

  /** The model keys, so that they can be kept from commands. */
  public Set<String> secrets() {
    return models.secrets();
  }

  private static <T> Optional<T> read(
      List<Layer> layers, Option option, Function<Value, T> parser) {
    return Optional.ofNullable(Layer.first(layers, option.key())).map(parser);
  }
}
