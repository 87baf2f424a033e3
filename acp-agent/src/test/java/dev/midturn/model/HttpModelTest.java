package dev.midturn.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.config.Option;
import dev.midturn.config.Settings;
import dev.midturn.model.facts.ModelFacts;
import dev.midturn.model.http.Diagnosis;
import dev.midturn.model.http.Failure;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpModelTest extends ModelFixture {
  @ParameterizedTest
  @ValueSource(ints = {429, 500, 502, 529})
  void aPassingFailureIsRetriedUntilTheTimeoutAndThenReported(int status) {
    for (int i = 0; i < 5; i++) {
      server.reply(status, "{\"error\":{\"message\":\"busy\"}}", "Retry-After", "0");
    }
    Model shortTimeout =
        new HttpModel(
            configure("openai/m").model("openai/m"), ModelFacts.UNKNOWN, Duration.ofSeconds(1));
    assertThatThrownBy(() -> ask(shortTimeout, STEERED))
        .hasMessageContainingAll("answered " + status + ": busy", "Try again later");
    assertThat(server.received()).hasSize(5);
    assertThat(notices).hasSize(4).last().asString().endsWith("Retry 4 in 0.0 s.");
  }

  @Test
  void waitsDoubleUpToHalfAMinuteAndLastAboutFiveMinutes() {
    Diagnosis outage =
        new Diagnosis(
            new Failure(Failure.Kind.UNREACHABLE, ""),
            configure("openai/m").model("openai/m").endpoint());
    Retries retries = new Retries(Retries.TIMEOUT);
    List<Long> waits =
        Stream.generate(() -> retries.next(outage))
            .takeWhile(Optional::isPresent)
            .map(wait -> wait.get().toMillis())
            .toList();
    assertThat(waits.subList(0, 7)).isSorted().first().matches(first -> first <= 500);
    assertThat(waits).allMatch(wait -> wait <= 30_000);
    assertThat(waits.stream().mapToLong(wait -> wait).sum()).isBetween(270_000L, 300_000L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      429|[{"error":{"code":429,"message":"Slow","details":[{"retryDelay":"45.8s"}]}}]|45.8
      429|{"error":{"message":"Rate limit reached. Please try again in 1m2.5s."}}|62.5
      200|data: {"error":{"code":"rate_limit_exceeded","message":"Please try again in 11054ms."}}|11.1
      """)
  void aWaitThatStandsOnlyInTheBodyIsCountedDown(int status, String body, double seconds)
      throws Exception {
    server.reply(status, body);
    Future<?> asking = askInBackground();
    assertThat(notices.take()).endsWith("in " + seconds + " s.");
    assertThat(List.of(countdown.take(), countdown.take()))
        .containsExactly((long) seconds + 1, (long) seconds);
    abort.raise();
    assertThatThrownBy(asking::get).hasCauseInstanceOf(AbortSignal.Aborted.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"server_error", "server_is_overloaded", "overloaded_error", "slow_down"})
  void anErrorAfterThoughtsAloneIsRetriedWithoutThem(String code) throws Exception {
    events(
        "{'choices':[{'delta':{'reasoning':'broken'}}]}\n{'error':{'type':'"
            + code
            + "','code':'other','message':'Try again in 1ms'}}");
    server.says("ok");
    assertThat(ask("openai/m").message().parts()).containsExactly(new Message.Text("ok", Map.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      This model's maximum context length is 16000 tokens. However, you requested 99000
      prompt is too long: 99000 tokens > 16000 maximum
      request (99000 tokens) exceeds the available context size (16000 tokens), try increasing it
      The input token count (99000) exceeds the maximum number of tokens allowed (16000).
      prompt token count of 99000 exceeds the limit of 16000
      Your request exceeded model token limit: 16000 (requested: 99000)
      """)
  void theWindowIsLearntFromAnOverflow(String message) throws Exception {
    refuse(message);
    Model model = open("openai/m");
    assertThatThrownBy(() -> ask(model, STEERED)).hasMessageContaining("--context-window");
    assertThat(model.contextWindow()).isEqualTo(16_000);
  }

  @Test
  void aRefusalOfAKeylessRequestSaysHowToPairAVariable() {
    server.reply(401, "no key");
    Models models =
        new Models(
            () ->
                Settings.load(
                    Map.of(Option.MODEL, "openai/m", Option.BASE_URL, baseUrl),
                    Map.of("MIDTURN_HOME", home.toString(), "OPENAI_API_KEY", KEY)));
    assertThatThrownBy(() -> ask(models.open(models.choose("openai/m")), STEERED))
        .hasMessageContainingAll("base-url = " + baseUrl, "api-key-env = OPENAI_API_KEY");
    assertThat(server.received().get(0).headers()).doesNotContainKey("Authorization");
  }

  @Test
  void headersAreAddedAndSecretOnesMasked() {
    refuse("bad token t0ken-0123456789");
    assertThatThrownBy(
            () ->
                ask(
                    open(
                        "anthropic/m",
                        "header = anthropic-workspace-id: w 1",
                        "header = X-Token: Bearer t0ken-0123456789"),
                    STEERED))
        .hasMessageContaining("bad token [key]");
    assertThat(server.received().get(0).headers().getFirst("anthropic-workspace-id"))
        .isEqualTo("w 1");
  }

  @Test
  void aModelsHeaderAndKeyMayNameVariables() throws Exception {
    Files.writeString(
        home.resolve("config"),
        "[openai/m]\nbase-url = " + baseUrl + "\napi-key = ${TEST_KEY}\nheader = X-Team: ${TEAM}");
    env.put("MIDTURN_HOME", home.toString());
    assertThatThrownBy(() -> Settings.load(flags, env))
        .hasMessageContaining("line 4: header needs the variable TEAM");
    env.put("TEAM", "search");
    server.says("ok");
    Models models = new Models(() -> Settings.load(flags, env));
    ask(models.open(models.choose("openai/m")), STEERED);
    assertThat(server.received().get(0).headers())
        .containsEntry("Authorization", List.of("Bearer " + KEY))
        .containsEntry("X-team", List.of("search"));
  }

  /** The name is never looked up: the proxy, which is the stub, gets the whole address. */
  @Test
  void aProxyOfTheEnvironmentIsUsedWithItsLogin() throws Exception {
    baseUrl = "http://model.invalid/v1";
    env.put("HTTP_PROXY", server.url().replace("//", "//me:p%40ss@"));
    server.reply(407, "", "Proxy-Authenticate", "Basic");
    server.says("ok");
    assertThat(ask("openai/m").message().text()).isEqualTo("ok");
    assertThat(server.received().get(1).target())
        .isEqualTo("http://model.invalid/v1/chat/completions");
    assertThat(server.received().get(1).headers().getFirst("Proxy-Authorization"))
        .isEqualTo("Basic bWU6cEBzcw==");
  }

  @Test
  void halfACallFromABrokenStreamIsForgottenByTheRetry() throws Exception {
    server.events(
        "{\"choices\":[{\"delta\":{\"tool_calls\":[{\"id\":\"a\",\"function\":{\"name\":\"f\"}}]}}]}");
    server.says("ok");
    assertThat(ask("openai/m").message().parts()).containsExactly(new Message.Text("ok", Map.of()));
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
    assertThat(notices.take()).contains(server.url() + " cannot be reached", "Retry 1");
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
      401|{"error":{"message":"Incorrect key sk-test-0123456789"}}|Incorrect key [key]. Check the API key: TEST_KEY
      404|{"error":{"message":"No model m","code":"model_not_found"}}|Check the model name in --model
      429|{"error":{"message":"Pay up","type":"insufficient_quota"}}|Pay up (insufficient_quota). The account's quota
      429|{"error":{"message":"No","type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}}|quota or credit is used up
      429|{"error":{"message":"No","details":[{"violations":[{"quotaId":"RequestsPerDayPerModel"}]},{"retryDelay":"2s"}]}}|quota or credit is used up
      200|data: {"error":{"message":"No","code":"credit_balance_exhausted"}}|quota or credit is used up
      429|{"error":{"message":"Request too large for m on tokens per min (TPM): Limit 30000"}}|waiting cannot help
      400|{"error":{"message":"Function tools with reasoning_effort are not supported. Use /v1/responses"}}|Pass --api responses
      500|{"error":{"code":500,"message":"tools param requires --jinja flag","type":"server_error"}}|Start llama-server again with --jinja
      501|{"error":{"code":501,"message":"Not supported","type":"not_supported_error"}}|Not supported
      400|{"code":"invalid-argument","error":"Incorrect API key provided."}|Check the API key: TEST_KEY
      400|{"code":"invalid-argument","error":"Model not found: m"}|Check the model name in --model
      400|{"error":{"message":"The total length is too long.","type":"too_many_prompt_tokens","code":400}}|Set --context-window
      429|{"error":{"message":"Quota exceeded for metric: free_tier_requests, limit: 0, model: m. Please retry in 2s."}}|quota or credit is used up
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
  void geminisTokenQuotaIsWaitedForOnlyIfTheRequestCanFitIt() throws Exception {
    String quota =
        "{\"error\":{\"message\":\"Quota exceeded for metric: input_token_count, limit: 1000, model: m. Please retry in 0.01s.\"}}";
    server.reply(429, quota);
    server.says("ok");
    server.reply(429, quota);
    Model model = open("openai/m");
    assertThat(ask(model, STEERED).message().text()).isEqualTo("ok");
    assertThatThrownBy(() -> ask(model, List.of(user("word ".repeat(2000)))))
        .hasMessageContaining("waiting cannot help");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      anthropic/m|{'type':'message_delta','delta':{'stop_reason':'refusal','stop_details':{'type':'refusal','category':'cyber','explanation':'Why.'}}}|Why.
      google/m|{'candidates':[{'finishReason':'RECITATION','finishMessage':'Why.'}]}|RECITATION: Why.
      google/m|{'promptFeedback':{'blockReason':'SAFETY'}}|SAFETY
      """)
  void theUserHearsWhyAProviderRefused(String model, String event, String reason) throws Exception {
    events(event);
    assertThat(ask(model).finish()).isEqualTo(Model.Finish.REFUSAL);
    assertThat(notices).containsExactly("The provider stopped the response: " + reason);
  }

  @Test
  void aMalformedResponseIsAskedForAgain() throws Exception {
    events("{'candidates':[{'finishReason':'MALFORMED_RESPONSE'}]}");
    events("{'candidates':[{'content':{'parts':[{'text':'ok'}]},'finishReason':'STOP'}]}");
    assertThat(ask("google/m").message().text()).isEqualTo("ok");
  }

  @Test
  void anImageThatTheModelRefusesDoesNotEndTheSession() throws Exception {
    server.reply(500, "{\"error\":{\"message\":\"image input is not supported\"}}");
    server.says("a");
    server.says("b");
    Model model = open("openai/m");
    ask(model, List.of(IMAGE_PROMPT));
    ask(model, List.of(IMAGE_PROMPT));
    assertThat(notices).singleElement().asString().endsWith("Going on without that image.");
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
    Models models =
        new Models(
            () ->
                Settings.load(
                    Map.of(Option.BASE_URL, baseUrl), Map.of("MIDTURN_HOME", home.toString())));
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
