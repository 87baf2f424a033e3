package dev.midturn.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.config.Option;
import dev.midturn.config.Settings;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import java.nio.file.Files;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpModelTest extends ModelFixture {
  @ParameterizedTest
  @ValueSource(ints = {429, 500, 502, 529})
  void aPassingFailureIsRetriedAFewTimesAndThenReported(int status) {
    for (int i = 0; i < 5; i++) {
      server.reply(status, "{\"error\":{\"message\":\"busy\"}}", "Retry-After", "0");
    }
    assertThatThrownBy(() -> ask("openai/m")).hasMessageContaining("answered " + status + ": busy");
    assertThat(server.received()).hasSize(5);
    assertThat(notices).hasSize(4).last().asString().endsWith("Retry 4 of 4 in 0.0 s.");
  }

  @Test
  void halfACallFromABrokenStreamIsForgottenByTheRetry() throws Exception {
    server.events(
        "{\"choices\":[{\"delta\":{\"tool_calls\":[{\"id\":\"a\",\"function\":{\"name\":\"f\"}}]}}]}");
    server.says("ok");
    assertThat(ask("openai/m").message())
        .isEqualTo(new Message.Assistant(List.of(), "ok", List.of()));
    assertThat(server.received().get(1).body()).isEqualTo(server.received().get(0).body());
  }

  @Test
  void retryAfterIsHonouredAndTheWaitCanBeAborted() throws Exception {
    server.reply(429, "slow down", "Retry-After", "90");
    Future<?> asking = askInBackground();
    assertThat(notices.take()).endsWith("in 90.0 s.");
    abort.raise();
    assertThatThrownBy(asking::get).hasCauseInstanceOf(AbortSignal.Aborted.class);
    assertThat(server.received()).hasSize(1);
  }

  @Test
  void aWaitOfHoursIsReportedInstead() {
    String date =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC).plusHours(1));
    server.reply(429, "slow down", "Retry-After", date);
    assertThatThrownBy(() -> ask("openai/m"))
        .hasMessageMatching(".*asks for a wait of 35\\d\\d s\\.");
  }

  @Test
  void aDeadServerIsRetriedAndNamed() throws Exception {
    server.close();
    Future<?> asking = askInBackground();
    assertThat(notices.take()).contains(server.url() + " cannot be reached", "Retry 1 of 4");
    abort.raise();
    assertThatThrownBy(asking::get).hasCauseInstanceOf(AbortSignal.Aborted.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAbortEndsTheWaitForASilentServer(boolean afterHeaders) throws Exception {
    CountDownLatch silent = fallSilent(afterHeaders);
    Future<?> asking = askInBackground();
    silent.await();
    abort.raise();
    assertThatThrownBy(asking::get).hasCauseInstanceOf(AbortSignal.Aborted.class);
    assertThat(notices).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void silenceBeyondTheIdleTimeoutNamesTheOption(boolean afterHeaders) {
    flags.put(Option.IDLE_TIMEOUT, "1");
    fallSilent(afterHeaders);
    assertThatThrownBy(() -> ask("openai/m"))
        .hasMessageContainingAll("silent for 1 s", "--idle-timeout");
    assertThat(server.received()).hasSize(1);
  }

  @Test
  void aSlowButLiveResponseHasNoTotalTimeout() throws Exception {
    flags.put(Option.IDLE_TIMEOUT, "1");
    server.then(
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          for (int i = 0; i < 15; i++) {
            exchange.getResponseBody().write(": working\n\n".getBytes(UTF_8));
            exchange.getResponseBody().flush();
            Thread.sleep(100); // The pace is what is being tested.
          }
          exchange
              .getResponseBody()
              .write("data: {\"choices\":[{\"finish_reason\":\"stop\"}]}".getBytes(UTF_8));
        });
    assertThat(ask("openai/m").finish()).isEqualTo(Model.Finish.COMPLETE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      401|{"error":{"message":"Incorrect key sk-test-0123456789"}}|Incorrect key [key]. Check the API key: OPENAI_API_KEY
      404|{"error":{"message":"No model m","code":"model_not_found"}}|Check the model name in --model
      429|{"error":{"message":"Pay up","type":"insufficient_quota"}}|Pay up
      200|<!DOCTYPE html>|check --base-url
      """)
  void aLastingFailureSaysWhatToFixAtOnce(int status, String body, String message) {
    server.reply(status, body);
    assertThatThrownBy(() -> ask("openai/m"))
        .hasMessageContaining(message)
        .hasMessageNotContaining(KEY);
    assertThat(server.received()).hasSize(1);
  }

  @Test
  void anImageThatTheModelRefusesDoesNotEndTheSession() throws Exception {
    server.reply(500, "{\"error\":{\"message\":\"image input is not supported\"}}");
    server.says("a");
    server.says("b");
    Model model = open("openai/m");
    ask(model, List.of(IMAGE_PROMPT));
    ask(model, List.of(IMAGE_PROMPT));
    assertThat(notices).singleElement().asString().endsWith("Going on without the images.");
    assertThat(server.received().get(1).body())
        .contains("see\\n[An image was here")
        .doesNotContain("QUJD")
        .isEqualTo(server.received().get(2).body());
  }

  @Test
  void aKeyIsNotSentAcrossARedirect() {
    try (StubServer elsewhere = new StubServer()) {
      server.reply(307, "", "Location", elsewhere.url());
      assertThatThrownBy(() -> ask("anthropic/m"))
          .hasMessageContaining("redirects to " + elsewhere.url());
      assertThat(elsewhere.received()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      400|{"error":{"message":"Too much","code":"context_length_exceeded"}}
      400|{"object":"error","message":"This model's maximum context length is 4096 tokens."}
      400|{"error":{"message":"request (9000 tokens) exceeds the available context size (4096 tokens)"}}
      500|{"error":{"message":"Context size has been exceeded."}}
      400|{"error":{"type":"invalid_request_error","message":"prompt is too long: 210000 tokens > 200000 maximum"}}
      400|{"error":"the input length exceeds the context length"}
      413|<h1>Request Entity Too Large</h1>
      200|data: {"error":{"message":"Provider error","metadata":{"raw":"exceeds the context window"}}}
      """)
  void overflowIsToldApart(int status, String body) {
    server.reply(status, body);
    assertThatThrownBy(() -> ask("openai/m"))
        .isInstanceOfSatisfying(
            ModelException.class,
            e -> assertThat(e.kind()).isEqualTo(ModelException.Kind.CONTEXT_OVERFLOW));
  }

  @Test
  void aModelSavedMeanwhileIsNoticedAndWarmingUpSendsNothing() throws Exception {
    Models models = new Models(() -> Settings.load(flags, Map.of("MIDTURN_HOME", home.toString())));
    assertThat(models.names()).isEmpty();
    Files.writeString(home.resolve("config"), "model = openai/m");
    assertThat(models.names()).containsExactly("openai/m");
    models.warmUp();
    server.says("ok");
    ask(models.open(models.choose("openai/m")), STEERED);
    assertThat(server.received())
        .singleElement()
        .satisfies(request -> assertThat(request.headers()).doesNotContainKey("Authorization"));
  }

  @CanIgnoreReturnValue
  private CountDownLatch fallSilent(boolean afterHeaders) {
    CountDownLatch silent = new CountDownLatch(1);
    server.then(
        exchange -> {
          if (afterHeaders) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().flush();
          }
          silent.countDown();
          new CountDownLatch(1).await();
        });
    return silent;
  }

  private Future<?> askInBackground() {
    FutureTask<?> asking = new FutureTask<>(() -> ask("openai/m"));
    new Thread(asking).start();
    return asking;
  }
}
