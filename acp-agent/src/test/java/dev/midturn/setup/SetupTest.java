package dev.midturn.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.config.ModelSettings;
import dev.midturn.config.Option;
import dev.midturn.config.Settings;
import dev.midturn.model.StubServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.function.IOSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(30)
class SetupTest {
  @TempDir Path home;
  private final StubServer server = new StubServer();
  private final Map<Option, String> flags = new EnumMap<>(Option.class);
  private final Map<String, String> env = new HashMap<>();
  private final ByteArrayOutputStream screen = new ByteArrayOutputStream();

  @AfterEach
  void stopServer() {
    server.close();
  }

  private boolean answer(String... lines) {
    env.put("MIDTURN_HOME", home.toString());
    env.put("MIDTURN_CATALOGUE_URL", home.resolve("catalogue.json").toString());
    PrintStream out = new PrintStream(screen, true, UTF_8);
    IOSupplier<Closeable> marks =
        () -> {
          out.print("<hidden>");
          return () -> out.print("</hidden>");
        };
    InputStream in = new ByteArrayInputStream(String.join("\r\n", lines).getBytes(UTF_8));
    return new Setup(new Interview(in, out, marks), flags, env).run();
  }

  private ModelSettings saved() {
    Settings settings = Settings.load(Map.of(), env);
    return settings.model(settings.modelNames().get(0));
  }

  @Test
  void aModelFromTheServersListIsCheckedOnceAndSaved() {
    server.reply(
        200,
        """
        {"data":[{"id":"small"},{"id":"big-1"},{"id":"big-2","context_length":64000},{"id":"big\\n\\u001b[2J"}]}
        """);
    server.says("OK");
    assertThat(answer("10", "8", "nonsense", server.url() + "/v1/", "secret-key", "BIG", "2"))
        .isTrue();
    assertThat(server.received())
        .map(StubServer.Received::target)
        .containsExactly("/v1/models", "/v1/chat/completions");
    assertThat(saved().name()).isEqualTo("openai/big-2");
    assertThat(screen.toString(UTF_8))
        .contains("a context window of 64,000 tokens", "`midturn models` tries again");
    assertThat(saved().endpoint().key().secret()).isEqualTo("secret-key");
    assertThat(screen.toString(UTF_8))
        .containsPattern("<hidden>API key.*</hidden>")
        .doesNotContain("secret-key", "\033");
  }

  @Test
  void aVariableIsNoticedAndPairedOnlyOnRequestAndItsKeyIsNotWrittenDown() throws IOException {
    flags.put(Option.BASE_URL, server.url());
    Files.writeString(
        home.resolve("catalogue.json"),
        "{\"anthropic\":{\"models\":{\"c\":{\"cost\":{\"input\":3,\"output\":15}}}}}");
    env.put("ANTHROPIC_API_KEY", "secret-key");
    server.reply(200, "{\"data\":[{\"id\":\"c\",\"max_input_tokens\":0}]}");
    server.events("{\"type\":\"content_block_delta\",\"delta\":{\"text\":\"OK\"}}");
    assertThat(answer("", "$UNSET", "$ANTHROPIC_API_KEY", "c")).isTrue();
    assertThat(screen.toString(UTF_8))
        .contains(
            "ANTHROPIC_API_KEY is set",
            "Enter for Anthropic",
            "Enter for none",
            "$3.00 in and $15.00 out");
    assertThat(server.received().get(0).target()).isEqualTo("/v1/models?limit=1000");
    assertThat(server.received().get(1).headers().getFirst("x-api-key")).isEqualTo("secret-key");
    assertThat(home.resolve("config"))
        .content()
        .contains("anthropic/c", "api-key-env = ANTHROPIC_API_KEY")
        .doesNotContain("secret-key");
  }

  @Test
  void flagsAnswerTheirQuestions() {
    flags.putAll(Map.of(Option.MODEL, "openai/m", Option.BASE_URL, server.url()));
    server.reply(404, "no list here");
    server.says("OK");
    assertThat(answer("secret-key")).isTrue();
    assertThat(saved().endpoint())
        .hasToString(server.url())
        .extracting(endpoint -> endpoint.key().secret())
        .isEqualTo("secret-key");
  }

  @Test
  void ollamaAsksForNoKey() {
    server.reply(200, "{\"models\":[{\"name\":\"q:7b\"}]}");
    server.reply(200, "{\"done\":true}");
    assertThat(answer("ollama", server.url(), "1")).isTrue();
    assertThat(saved().name()).isEqualTo("ollama/q:7b");
  }

  @Test
  void aModelThatFailsItsCheckIsNotSaved() {
    server.reply(404, "no list here");
    server.reply(401, "bad key");
    assertThat(answer("local", server.url(), "wrong", "typed-name")).isFalse();
    assertThat(screen.toString(UTF_8)).contains("Check the API key", "Nothing was saved");
    assertThat(home).isEmptyDirectory();
  }
}
