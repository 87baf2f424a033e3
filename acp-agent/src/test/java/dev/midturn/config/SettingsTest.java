package dev.midturn.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.io.OwnerOnly;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Effort;
import dev.midturn.port.ModelChoice;
import dev.midturn.port.Usage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @TempDir Path home;
  private final Map<Option, String> flags = new EnumMap<>(Option.class);
  private final Map<String, String> env = new HashMap<>();

  private Settings load(String file) throws IOException {
    Files.writeString(home.resolve("config"), file);
    env.put("MIDTURN_HOME", home.toString());
    return Settings.load(flags, env);
  }

  @Test
  void defaultsAreAutoAndNameNoModel() {
    Settings settings = Settings.load(Map.of(), Map.of("MIDTURN_HOME", home + "/new"));
    assertThat(settings.modelNames()).isEmpty();
    assertThat(settings.approve()).isEqualTo(ApprovalPolicy.AUTO);
    assertThat(
            List.of(
                settings.budgets().maxRequests(),
                settings.limits().maxPending(),
                settings.limits().maxReceipts()))
        .containsExactly(200, 100, 1000);
    assertThat(settings.budgets().maxTime()).isNull();
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void aFlagBeatsAVariableWhichBeatsTheFile() throws IOException {
    flags.put(Option.MAX_REQUESTS, "1");
    env.put("MIDTURN_MAX_REQUESTS", "2");
    env.put("MIDTURN_MAX_PENDING", "2");
    env.put("MIDTURN_MAX_RECEIPTS", "");
    Settings settings = load("max-requests = 3\nmax-pending = 3\nmax-receipts = 3\n");
    assertThat(
            List.of(
                settings.budgets().maxRequests(),
                settings.limits().maxPending(),
                settings.limits().maxReceipts()))
        .containsExactly(1, 2, 3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "model = openai/q:7b\nbase-url = http://localhost:1/v1\ncontext-window = 32000",
        "\ufeff# Mine\r\nmodel=openai/q:7b\r\n\r\nbase-url=http://localhost:1/v1/ # local\r\ncontext-window=32_000\r\n",
        "Model: \"openai/q:7b\"\n\tBASE_URL :\t'http://localhost:1/v1/chat/completions'\n; note\ncontext window = 32,000",
        "model\u00a0=\u00a0“openai/q:7b”\r[ openai/q:7b ]\rbase-url = localhost:1/v1\rcontext-window = 32000\rapi-key =",
      })
  void aFileAsPeopleTypeItReadsLikeACleanOne(String file) throws IOException {
    Settings settings = load(file);
    assertThat(settings.modelNames()).containsExactly("openai/q:7b");
    Endpoint endpoint =
        new Endpoint(
            Provider.OPENAI,
            Api.CHAT,
            URI.create("http://localhost:1/v1"),
            ApiKey.NONE,
            List.of(),
            null,
            Duration.ofMinutes(10));
    assertThat(settings.model("openai/q:7b"))
        .isEqualTo(new ModelSettings("q:7b", endpoint, 32_000, null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ;modle = openai/x|line 2: unknown key "modle"
      model = gpt-5|line 1: model must be openai/NAME
      approve = yes|approve must be auto, ask, edits, all, none or plan, not "yes"
      max-requests = 0|must be a whole number from 1
      max-tokens = 1.000|must be a whole number
      max-cost = 1,50|must be an amount of dollars
      approve = all;approve = ask|line 2: approve is set twice
      [openai/x];approve = all|line 2: approve is for all models
      [openai]|line 1: a heading must be openai/NAME
      model = openai/x;input-price = 1|needs both input-price and output-price
      model = openai/x;base-url = example.test/v1|base-url must be an address
      model = openai/x;base-url = http://me:SECRET@host|must not hold a password
      model = openai/x;api-key = SECRET key|holds a space
      api-key = SECRET|needs a model line
      header = X-Key: SECRET|needs a model line
      [openai/x];header = SECRET|line 2: header must be "Name: value"
      [openai/x];api-key-env = sk-SECRET|must be the name of a variable
      [openai/x];api-key-env = A;api-key = SECRET|both give a key
      [anthropic/x];api = chat|is for OpenAI-style models
      [openai/x];effort = most|effort must be none, minimal, low, medium, high, xhigh or max
      sk-SECRET-123|line 1: expected "key = value"
      """)
  void aMistakeIsNamedWithoutRepeatingASecret(String lines, String message) {
    assertThatThrownBy(() -> load(lines.replace(';', '\n')))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("SECRET");
  }

  @Test
  void anotherProvidersKeyNeverGoesToTheFilesAddress() throws IOException {
    flags.put(Option.MODEL, "anthropic/c");
    env.put("ANTHROPIC_API_KEY", "anthropic-key");
    env.put("OPENAI_API_KEY", "openai-key");
    Settings settings =
        load("model = openai/r\nbase-url = http://router.test\napi-key = router-key");
    assertThat(settings.modelNames()).containsExactly("anthropic/c", "openai/r");
    assertThat(server(settings, "anthropic/c"))
        .isEqualTo("https://api.anthropic.com anthropic-key");
    assertThat(server(settings, "openai/r")).isEqualTo("http://router.test router-key");
    assertThat(server(settings, "openai/unlisted")).isEqualTo("http://router.test router-key");
    assertThat(server(settings, "ollama/q")).isEqualTo("http://127.0.0.1:11434 null");
  }

  @Test
  void aSavedKeyGoesOnlyToTheAddressThatItWasSavedWith() throws IOException {
    flags.put(Option.BASE_URL, "http://other.test");
    Settings settings = load("model = openai/a\napi-key = saved\n[openai/b]\napi-key = saved");
    assertThat(server(settings, "openai/a")).isEqualTo("http://other.test null");
    assertThat(server(settings, "openai/b")).isEqualTo("https://api.openai.com/v1 saved");
  }

  @Test
  void aKeyVariableBeatsTheFileAtTheProvidersOwnAddress() throws IOException {
    env.put("OPENAI_API_KEY", "fresh\n");
    assertThat(server(load("model = openai/a\napi-key = old"), "openai/a"))
        .isEqualTo("https://api.openai.com/v1 fresh");
  }

  @Test
  void pricesBelongToOneModel() throws IOException {
    Settings settings =
        load("model = openai/a\ninput-price = $2\noutput-price = 10\ncache-read-price = .5");
    assertThat(
            settings
                .model("openai/a")
                .prices()
                .cost(new Usage(4_000_000, 1_000_000, 2_000_000, 1_000_000)))
        .isEqualTo(2 + 10 + 1 + 2);
    assertThat(settings.model("openai/b").prices()).isNull();
  }

  @Test
  void homeFollowsXdgAndIsPrivate() throws IOException {
    Home xdg =
        Home.of(
            Map.of("HOME", home.toString(), "XDG_DATA_HOME", "/d", "XDG_CACHE_HOME", "relative"));
    assertThat(xdg)
        .isEqualTo(
            new Home(
                home.resolve(".config/midturn/config"),
                Path.of("/d/midturn"),
                home.resolve(".cache/midturn")));
    assertThat(Files.getPosixFilePermissions(OwnerOnly.createFolder(xdg.cacheDir())))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void savingANewDefaultLeavesTheOldOneItsAddressAndTheFileItsComments() throws IOException {
    Home files =
        load("""
                # mine
                model = openai/old
                base-url = http://old.test
                api-key = old-key
                approve = edits
                [anthropic/new]
                api-key = stale
                header = X-Old: address
                input-price = 1 # list price
                output-price = 5
                """)
            .home();
    Endpoint endpoint =
        new Endpoint(
            Provider.ANTHROPIC,
            Api.MESSAGES,
            URI.create("http://new.test"),
            new ApiKey("#new", null),
            List.of(),
            null,
            Duration.ZERO);
    ConfigWriter.saveDefault(files, new ModelSettings("new", endpoint, 9000, null));
    Settings saved = Settings.load(flags, env);
    assertThat(saved.modelNames()).containsExactly("anthropic/new", "openai/old");
    assertThat(server(saved, "anthropic/new")).isEqualTo("http://new.test #new");
    assertThat(server(saved, "openai/old")).isEqualTo("http://old.test old-key");
    assertThat(saved.model("anthropic/new").contextWindow()).isEqualTo(9000);
    assertThat(saved.model("anthropic/new").endpoint().headers()).isEmpty();
    assertThat(saved.approve()).isEqualTo(ApprovalPolicy.EDITS);
    assertThat(files.configFile())
        .content()
        .contains("# mine", "# list price")
        .doesNotContain("stale");
    assertThat(Files.getPosixFilePermissions(files.configFile()))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      openai/m||https://api.openai.com/v1 openai-key
      openai/m|base-url = http://other.test|http://other.test null
      openai/m|base-url = https://api.openai.com.other.test/v1|https://api.openai.com.other.test/v1 null
      openai/m|base-url = http://api.openai.com/v1|http://api.openai.com/v1 null
      openai/m|base-url = http://other.test;api-key-env = $OPENAI_API_KEY|http://other.test openai-key
      openai/m|base-url = https://openrouter.ai/api/v1|https://openrouter.ai/api/v1 router-key
      google/m||https://generativelanguage.googleapis.com/v1beta null
      """)
  void aKeyVariableGoesOnlyToItsProviderOrWhereItIsPaired(
      String name, String lines, String expected) throws IOException {
    env.putAll(Map.of("OPENAI_API_KEY", "openai-key", "OPENROUTER_API_KEY", "router-key"));
    assertThat(
            server(
                load("[" + name + "]\n" + (lines == null ? "" : lines.replace(';', '\n'))), name))
        .isEqualTo(expected);
  }

  @Test
  void aPairedKeyAndHeadersDoNotFollowAFlagToAnotherAddressOrModel() throws IOException {
    env.put("MINE", "my-key");
    String file =
        "[openai/a]\nbase-url = http://a.test\napi-key-env = MINE\nheader = A: 1\nheader = X-Auth: Bearer 2";
    Settings settings = load(file);
    assertThat(settings.model("openai/a").endpoint().headers())
        .containsExactly(new Header("A", "1"), new Header("X-Auth", "Bearer 2"));
    assertThat(settings.model("openai/b").endpoint().headers()).isEmpty();
    assertThat(settings.secrets()).containsExactlyInAnyOrder("my-key", "2");
    flags.put(Option.BASE_URL, "http://other.test");
    assertThat(server(load(file), "openai/a")).isEqualTo("http://other.test null");
    assertThat(load(file).model("openai/a").endpoint().headers()).isEmpty();
  }

  @Test
  void responsesIsTheDefaultOnlyAtOpenAi() throws IOException {
    Settings settings =
        load(
            "[openai/a]\napi-key = k\n[openai/b]\nbase-url = http://b.test\n[openai/c]\napi-key = k\napi = chat");
    assertThat(settings.modelNames())
        .map(name -> settings.choose(name).api())
        .containsExactly("responses", "chat", "chat");
  }

  @Test
  void anEffortUnderAHeadingGoesBeforeTheFilesAndAFlagBeforeBoth() throws IOException {
    String file = "effort = low\n[ollama/a]\n[ollama/b]\neffort = high";
    assertThat(List.of(load(file).effort("ollama/a"), load(file).effort("ollama/b")))
        .containsExactly(Effort.LOW, Effort.HIGH);
    flags.put(Option.EFFORT, "medium");
    assertThat(load(file).effort("ollama/b")).isEqualTo(Effort.MEDIUM);
  }

  @Test
  void aSessionsModelStaysAtItsAddressUnlessTheUserGivesItAnother() throws IOException {
    ModelChoice last = new ModelChoice("openai/a", "http://a.test", "responses");
    String file = "model = openai/b\nbase-url = http://b.test\n";
    assertThat(load(file).resume(last)).isEqualTo(last);
    assertThat(load(file + "[openai/a]").resume(last)).isEqualTo(last);
    assertThat(load(file + "[openai/a]\nbase-url = http://moved.test").resume(last).address())
        .isEqualTo("http://moved.test");
    assertThat(load(file).resume(ModelChoice.named("demo")).name()).isEqualTo("openai/b");
    flags.put(Option.MODEL, "openai/b");
    assertThat(load(file).resume(last))
        .isEqualTo(new ModelChoice("openai/b", "http://b.test", "chat"));
  }

  @Test
  void aHeadingWithoutAnAddressDoesNotBorrowOne() throws IOException {
    Settings settings = load("model = openai/b\nbase-url = http://b.test\n[openai/a]");
    assertThatThrownBy(() -> settings.require(settings.choose("openai/a")))
        .hasMessageContaining("Put a base-url under [openai/a]");
  }

  @ParameterizedTest
  @CsvSource({
    "https://a.test,,secure",
    "http://a.test,,plain",
    "https://a.test,'b.test, .a.test',",
    "https://x.a.test:8,a.test:8,",
    "https://aa.test,a.test,secure",
    "https://a.test,*,",
    "http://localhost:1,,",
    "http://127.1.2.3,,",
    "http://[::1]:1,,"
  })
  void theProxyVariablesAreReadInEitherCase(String url, String exceptions, String proxy)
      throws IOException {
    env.putAll(
        Map.of(
            "HTTPS_PROXY",
            "secure",
            "http_proxy",
            "plain",
            "NO_PROXY",
            exceptions == null ? "" : exceptions));
    Value chosen = load("").proxyFor(URI.create(url));
    assertThat(chosen == null ? null : chosen.text()).isEqualTo(proxy);
  }

  private static String server(Settings settings, String model) {
    Endpoint endpoint = settings.model(model).endpoint();
    return endpoint + " " + endpoint.key().secret();
  }
}
