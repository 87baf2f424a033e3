package dev.midturn.protocol.rpc;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.protocol.json.WriteNull;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Frames in, frames out. */
class ConnectionTest {
  enum Colour {
    DARK_RED
  }

  record Say(String text, @Nullable Integer times) {}

  record Said(
      String text, Colour colour, @Nullable String absent, @WriteNull @Nullable String receipt) {}

  interface Api {
    @JsonRequest("say")
    CompletableFuture<Said> say(Say request);

    @JsonRequest("later")
    CompletableFuture<Empty> later(Empty request);
  }

  private final List<String> sent = new ArrayList<>();
  private final List<Runnable> lane = new ArrayList<>();
  private final Connection connection = new Connection(sent::add);

  @BeforeEach
  void serve() {
    connection.serve(
        new Api() {
          @Override
          public CompletableFuture<Said> say(Say request) {
            if (request.text().equals("throw")) {
              throw new IllegalStateException("broken");
            }
            return completedFuture(new Said(request.text(), Colour.DARK_RED, null, null));
          }

          @Override
          public CompletableFuture<Empty> later(Empty request) {
            return Reply.on(
                lane::add,
                reply -> {
                  if (reply.commit()) {
                    reply.complete(new Empty());
                    sent.add("echo");
                  }
                });
          }
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"1700000000123", "null", "\"7\"", "7", "-1", "123456789012345678901234567890"})
  void idsRoundTrip(String id) {
    assertThat(
            answerTo(
                "{\"jsonrpc\":\"2.0\",\"id\":"
                    + id
                    + ",\"method\":\"say\",\"params\":{\"text\":\"x\"}}"))
        .startsWith("{\"jsonrpc\":\"2.0\",\"id\":" + id + ",\"result\":");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      not json                                        | -32700 | null
      {jsonrpc:'2.0',id:10}                           | -32700 | null
      {"jsonrpc":"2.0","id":1,"method":"say"} more    | -32700 | null
      {"jsonrpc":"2.0","id":1,"method":"say",}        | -32700 | null
      [{"jsonrpc":"2.0","id":1,"method":"say"}]       | -32600 | null
      null                                            | -32600 | null
      {"id":3,"method":"say"}                         | -32600 | 3
      {"jsonrpc":"2.0","id":4}                        | -32600 | 4
      {"jsonrpc":"2.0","id":5,"method":5}             | -32600 | 5
      {"jsonrpc":"2.0","id":{},"method":"say"}        | -32600 | null
      {"jsonrpc":"2.0","id":6,"method":"nope"}        | -32601 | 6
      {"jsonrpc":"2.0","id":7,"method":"$/nope"}      | -32601 | 7
      """)
  void aBadFrameGetsItsErrorAndTheConnectionLives(String frame, int code, String id) {
    assertThat(answerTo(frame))
        .startsWith("{\"jsonrpc\":\"2.0\",\"id\":" + id + ",\"error\":{\"code\":" + code + ",");
    assertThat(say("{\"text\":\"still here\"}")).contains("still here");
  }

  @Test
  void deepNestingIsAParseErrorAndNoStackOverflow() {
    assertThat(answerTo("[".repeat(100_000))).contains("-32700");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      {"text":5}                       | params.text must be a string
      {"text":{}}                      | params.text must be a string
      {"text":null}                    | params.text is required
      null                             | params.text is required
      ["x"]                            | params must be an object
      {"text":"x","times":"5"}         | params.times must be a whole number
      {"text":"x","times":1.5}         | params.times must be a whole number
      {"text":"x","times":1e999999999} | params.times must be a whole number
      {"text":"x","times":4294967296}  | params.times is out of range
      {"text":"\\ud83d"}               | params.text holds a lone surrogate
      {"text":"a\\ude00\\ud83d"}       | params.text holds a lone surrogate
      """)
  void nothingIsCoercedAndTheFieldIsNamed(String params, String message) {
    assertThat(say(params)).contains("\"code\":-32602", message);
  }

  @Test
  void missingParamsNameTheFirstField() {
    assertThat(answerTo("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"say\"}"))
        .contains("-32602", "params.text is required");
  }

  @Test
  void enumsAreStringsAndOnlyMarkedNullsAreWritten() {
    assertThat(say("{\"text\":\"\\ud83d\\ude00 <\\n\",\"unknown\":1,\"_meta\":{\"a\":[]}}"))
        .isEqualTo(
            "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"text\":\"😀 <\\n\",\"colour\":\"dark_red\",\"receipt\":null}}");
  }

  @Test
  void aHandlerThatThrowsSendsNoStackTrace() {
    assertThat(say("{\"text\":\"throw\"}"))
        .isEqualTo(
            "{\"jsonrpc\":\"2.0\",\"id\":1,\"error\":{\"code\":-32603,\"message\":\"Internal error: broken\"}}");
  }

  @Test
  void unknownNotificationsAndUnaskedResponsesAreIgnored() {
    connection.receive("{\"jsonrpc\":\"2.0\",\"method\":\"nope\"}");
    connection.receive("{\"jsonrpc\":\"2.0\",\"id\":9,\"result\":{}}");
    connection.receive(
        "{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":{\"code\":-32700,\"message\":\"x\"}}");
    assertThat(sent).isEmpty();
  }

  @Test
  void cancellationIsAcpsAndNotLsps() {
    connection.receive("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"later\"}");
    connection.receive(
        "{\"jsonrpc\":\"2.0\",\"method\":\"$/cancelRequest\",\"params\":{\"id\":1}}");
    connection.receive(
        "{\"jsonrpc\":\"2.0\",\"method\":\"$/cancel_request\",\"params\":{\"requestId\":\"1\"}}");
    assertThat(sent).isEmpty();

    connection.receive(
        "{\"jsonrpc\":\"2.0\",\"method\":\"$/cancel_request\",\"params\":{\"requestId\":1}}");
    lane.forEach(Runnable::run);
    assertThat(sent).singleElement().asString().contains("\"id\":1,", "-32800");
  }

  @Test
  void cancellingOurOwnRequestTellsThePeer() {
    connection.peer(Api.class).later(new Empty()).cancel(false);
    assertThat(sent)
        .last()
        .isEqualTo(
            "{\"jsonrpc\":\"2.0\",\"method\":\"$/cancel_request\",\"params\":{\"requestId\":\"1\"}}");
  }

  @Test
  void thePeerIsToldOfACancelOnceAndBeforeWhateverWaitsForTheRequest() {
    CompletableFuture<Empty> request = connection.peer(Api.class).later(new Empty());
    request.whenComplete((result, failure) -> sent.add("heard"));
    request.cancel(false);
    request.cancel(false);

    assertThat(sent).hasSize(3).endsWith("heard");
  }

  @Test
  void aReplyIsWrittenBeforeWhatItsWorkDoesNext() {
    connection.receive("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"later\"}");
    lane.forEach(Runnable::run);
    assertThat(sent).containsExactly("{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}", "echo");
  }

  @Test
  void otherCallsWaitForTheFirstToBeAccepted() {
    connection.requireFirst("say");
    String later = "{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"later\"}";
    assertThat(say("{}")).contains("-32602");
    assertThat(answerTo(later)).contains("-32600", "Call say before later");
    assertThat(say("{\"text\":\"x\"}")).contains("result");
    connection.receive(later);
    assertThat(lane).hasSize(1);
  }

  @Test
  void thePeersErrorsAndItsLeavingFailOurRequests() {
    Api peer = connection.peer(Api.class);
    CompletableFuture<Empty> refused = peer.later(new Empty());
    CompletableFuture<Empty> unanswered = peer.later(new Empty());
    connection.receive(
        "{\"jsonrpc\":\"2.0\",\"id\":\"1\",\"error\":{\"code\":-32000,\"message\":\"no\",\"data\":{\"reason\":\"queue_full\"}}}");
    connection.close();

    assertThatThrownBy(refused::join)
        .cause()
        .isInstanceOfSatisfying(
            RpcException.class, error -> assertThat(error.reason()).isEqualTo("queue_full"));
    assertThatThrownBy(unanswered::join).hasCauseInstanceOf(ConnectionClosedException.class);
    assertThatThrownBy(peer.later(new Empty())::join)
        .hasCauseInstanceOf(ConnectionClosedException.class);
  }

  @Test
  void aMethodWithoutANameSaysWhatItNeeds() {
    assertThatThrownBy(connection.peer(Runnable.class)::run)
        .hasMessage("run needs @" + JsonRequest.class.getName());
  }

  @Test
  void anAnswerMayGiveOurIdAsANumberAndNullAsItsResult() {
    CompletableFuture<Empty> answer = connection.peer(Api.class).later(new Empty());
    connection.receive("{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":null}");

    assertThat(answer).isCompletedWithValue(new Empty());
  }

  private String say(String params) {
    return answerTo("{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"say\",\"params\":" + params + "}");
  }

  private String answerTo(String frame) {
    sent.clear();
    connection.receive(frame);
    assertThat(sent).hasSize(1);
    return sent.get(0);
  }
}
