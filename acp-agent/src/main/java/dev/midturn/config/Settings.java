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
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings in force. A flag overrides a variable, and a variable overrides the config file. */
public final class Settings {
  /** The name of the built-in scripted model. */
  public static final String DEMO = "demo";

  private final Map<String, String> env;
  private final List<Layer> layers;
  private final ModelResolver models;
  private final List<McpServer> mcpServers;

  private Settings(List<Layer> given, Map<String, String> env) {
    ConfigFile.Contents file = ConfigFile.read(Home.of(env).configFile(), env);
    this.env = env;
    this.layers = Stream.concat(given.stream(), file.layers().stream()).toList();
    this.models = new ModelResolver(given, file.layers(), env);
    this.mcpServers = file.mcpServers();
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
    Settings settings = new Settings(List.of(given, variables), env);
    settings.check();
    return settings;
  }

  /** Reads what can be mistyped, so that it is reported now and not in the middle of a session. */
  private void check() {
    List<?> unused =
        List.of(
            approve(),
            sandboxWrite(),
            sandboxRead(),
            allowHosts(),
            steerTiming(),
            budgets(),
            limits(),
            idleTimeout());
    for (String name : modelNames()) {
      unused = Arrays.asList(model(name), effort(name));
    }
  }

  public Home home() {
    return Home.of(env);
  }

  public ApprovalPolicy approve() {
    return read(Option.APPROVE, Value::policy).orElse(ApprovalPolicy.AUTO);
  }

  public @Nullable String notifyCommand() {
    return read(Option.NOTIFY, Value::text).orElse(null);
  }

  public Timing steerTiming() {
    return read(Option.STEER_TIMING, Value::timing).orElse(Timing.HOLD);
  }

  /** The user's own home folder. */
  public Path userHome() {
    return Home.userHome(env);
  }

  public List<Path> sandboxWrite() {
    return read(Option.SANDBOX_WRITE, value -> value.folders(userHome())).orElse(List.of());
  }

  public List<Path> sandboxRead() {
    return read(Option.SANDBOX_READ, value -> value.folders(userHome())).orElse(List.of());
  }

  /** Each is {@code [private:][*.]HOST}, in lower case. */
  public List<String> allowHosts() {
    return read(Option.ALLOW_HOSTS, Value::hosts).orElse(List.of());
  }

  /** The MCP servers of the config file. */
  public List<McpServer> mcpServers() {
    return mcpServers;
  }

  public Budgets budgets() {
    return new Budgets(
        read(Option.MAX_REQUESTS, Value::count).orElse(Budgets.DEFAULT.maxRequests()),
        read(Option.MAX_SECONDS, Value::seconds).orElse(null),
        read(Option.MAX_TOKENS, value -> value.wholeNumber(Long.MAX_VALUE)).orElse(null),
        read(Option.MAX_COST, Value::dollars).orElse(null));
  }

  public Limits limits() {
    return new Limits(
        read(Option.MAX_PENDING, Value::count).orElse(Limits.DEFAULT.maxPending()),
        read(Option.MAX_RECEIPTS, Value::count).orElse(Limits.DEFAULT.maxReceipts()));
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
        : models.resolve(choice, provider, idleTimeout());
  }

  public @Nullable Effort effort(String model) {
    return models.effort(model);
  }

  /** Where the catalogue of models is. */
  public URI catalogueUrl() {
    return read(Option.CATALOGUE_URL, Value::urlOrFile)
        .orElse(URI.create("https://models.dev/api.json"));
  }

  /** The proxy that the environment names for {@code url}. */
  public @Nullable Value proxyFor(URI url) {
    return ProxyVariables.proxyFor(url, env);
  }

  /** The model keys, so that they can be kept from commands. */
  public Set<String> secrets() {
    return models.secrets();
  }

  private Duration idleTimeout() {
    return read(Option.IDLE_TIMEOUT, Value::seconds).orElse(Duration.ofMinutes(10));
  }

  private <T> Optional<T> read(Option option, Function<Value, T> parser) {
    return Optional.ofNullable(Layer.first(layers, option.key())).map(parser);
  }
}
