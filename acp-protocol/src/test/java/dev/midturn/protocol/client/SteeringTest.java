package dev.midturn.protocol.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.client.Steered.Reason;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.rpc.Connection;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SteeringTest {
  private static final SessionId SESSION = new SessionId("1_1");
  private static final String SILENCE = "";

  private static final Map<Dialect, String> OPEN_TURN =
      Map.of(
          Dialect.MIDTURN, result("{'turnId':'t1','steering':[],'followUp':[]}"),
          Dialect.ZCODER, result("{'turn_id':'t1','pending':''}"),
          Dialect.TANSR,
              result(
                  "{'version':1,'text':true,'textBlocks':true,'image':false,'memoryAck':true,'durableAck':false,'receiptRetention':'','target':{'historyEpoch':'e1','turnId':'t1'}}"));

  private static final Map<Dialect, String> CONSUMED =
      Map.of(
          Dialect.MIDTURN,
              result(
                  "{'inputId':'i','turnId':'t1','mode':'steer','state':'consumed','ordinal':1,'revision':2,'parked':false}"),
          Dialect.ZCODER, result("{'message_id':'i','state':'consumed'}"),
          Dialect.TANSR,
              result(
                  "{'outcome':'accepted','receipt':{'inputId':'i','sessionId':'1_1','historyEpoch':'e1','turnId':'t1','ordinal':1,'revision':2,'source':'strict','durability':'memory','state':'consumed'}}"));

  /** The method and the parameters of each request. */
  private final List<String> requests = new CopyOnWriteArrayList<>();

  private final Steer steer = Steer.of(SESSION, "left");

  private static String result(String json) {
    return "'result':" + json;
  }

  private static String error(int code, String reason) {
    return "'error':{'code':"
        + code
        + ",'message':'no','data':{"
        + (reason.isEmpty() ? "" : "'reason':'" + reason + "'")
        + "}}";
  }

  /** An agent that gives these answers in turn, and then hangs up. */
  private Steering agent(Dialect dialect, String... answers) {
    Iterator<String> script = List.of(answers).iterator();
    AtomicReference<Connection> connection = new AtomicReference<>();
    connection.set(
        new Connection(
            frame -> {
              JsonObject request = Json.parse(frame).getAsJsonObject();
              requests.add(request.get("method").getAsString() + " " + request.get("params"));
              if (!script.hasNext()) {
                connection.get().close();
                return;
              }
              String answer = script.next();
              if (!answer.equals(SILENCE)) {
                connection
                    .get()
                    .receive(
                        ("{'jsonrpc':'2.0','id':" + request.get("id") + "," + answer + "}")
                            .replace('\'', '"'));
              }
            }));
    return new Steering(connection.get(), dialect, Duration.ofMillis(20));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      nullValues = "none",
      textBlock =
          """
      'midturn':{'version':1,'methods':['input/submit','input/list']},'zcoder/inputQueue':true | true | MIDTURN
      'midturn':{'version':1,'methods':['session/interrupt']},'zcoder/inputQueue':true | true | ZCODER
      'zcoder/inputQueue':false,'tansr.com':{'midTurnInput':{'version':1}} | true | TANSR
      'tansr.com':{'midTurnInput':{'version':2}} | true | SESSION_STEERING
      'other':1 | false | none
      """)
  void theBestAdvertisedDialectIsChosen(String offers, boolean steering, Dialect best) {
    String json =
        "{'protocolVersion':1,'agentCapabilities':{'_meta':{"
            + offers
            + "}},'_meta':{'steering':{'supported':"
            + steering
            + "}}}";
    assertThat(Dialect.bestOf(Json.read(json.replace('\'', '"'), Initialize.Response.class)))
        .isEqualTo(Optional.ofNullable(best));
  }

  @ParameterizedTest
  @CsvSource({
    "MIDTURN, _midturn/input/submit",
    "ZCODER, _zcoder/input",
    "TANSR, _tansr.com/session/steer"
  })
  void retriesRepeatOneRequestEvenOnANewConnection(Dialect dialect, String method) {
    Steered lost =
        agent(dialect, OPEN_TURN.get(dialect), SILENCE, error(-32603, "")).steer(steer).join();
    Steered found =
        agent(dialect, CONSUMED.get(dialect)).steer(((Steered.Uncertain) lost).retry()).join();

    assertThat(found).isEqualTo(new Steered.Accepted(steer.id(), MidturnInput.State.CONSUMED));
    assertThat(requests).hasSize(5);
    assertThat(requests.subList(1, 5)).containsOnly(requests.get(1));
    assertThat(requests.get(1))
        .startsWith(method + " ")
        .contains(steer.id().value(), "\"t1\"", "left");
  }

  @Test
  void aDialectWithNoIdIsNeverRetried() {
    Steering steering = agent(Dialect.SESSION_STEERING, SILENCE, result("{'outcome':'injected'}"));
    Steered lost = steering.steer(steer).join();

    assertThat(steering.steer(((Steered.Uncertain) lost).retry()).join())
        .isInstanceOf(Steered.Uncertain.class);
    assertThat(requests).singleElement().asString().contains("promptRequired");
  }

  @Test
  void aTurnThatHasEndedIsARefusalAndNeverAPrompt() {
    List<Steering> agents =
        List.of(
            agent(
                Dialect.ZCODER,
                result("{'turn_id':'','pending':''}"),
                error(-32000, "unknown_input")),
            agent(Dialect.MIDTURN, OPEN_TURN.get(Dialect.MIDTURN), error(-32000, "turn_closed")),
            agent(
                Dialect.TANSR,
                OPEN_TURN.get(Dialect.TANSR),
                result("{'outcome':'closed','code':'turn_mismatch'}")),
            agent(Dialect.SESSION_STEERING, result("{'outcome':'promptRequired'}")));

    assertThat(agents.stream().map(agent -> ((Steered.Refused) agent.steer(steer).join()).reason()))
        .containsOnly(Reason.NO_TURN);
    assertThat(requests).hasSize(7).noneMatch(request -> request.startsWith("session/prompt"));
  }

  @Test
  void anErrorSaysNothingOfAnEarlierAttemptUnlessItIsTheQueues() {
    String open = OPEN_TURN.get(Dialect.MIDTURN);
    String noStore = error(-32000, "store_unavailable");

    assertThat(agent(Dialect.MIDTURN, open, noStore).steer(steer).join())
        .isEqualTo(new Steered.Refused(Reason.REJECTED, "no"));
    assertThat(
            agent(Dialect.MIDTURN, open, SILENCE, noStore, error(-32602, "")).steer(steer).join())
        .isInstanceOf(Steered.Uncertain.class);
    assertThat(
            agent(Dialect.MIDTURN, open, SILENCE, error(-32000, "queue_full")).steer(steer).join())
        .isEqualTo(new Steered.Refused(Reason.REJECTED, "no"));
  }

  @Test
  void whatNoDialectCanCarryIsNotSent() {
    assertThat(((Steered.Refused) agent(null).steer(steer).join()).reason())
        .isEqualTo(Reason.UNSUPPORTED);
    assertThat(
            ((Steered.Refused) agent(Dialect.TANSR).steer(Steer.followUp(SESSION, "later")).join())
                .reason())
        .isEqualTo(Reason.UNSUPPORTED);
    Steer urgent = steer.withTiming(MidturnInput.Timing.NOW);
    Steer picture = Steer.of(SESSION, List.of(new ContentBlock.Image("AA==", "image/png", null)));
    assertThat(Stream.of(urgent, picture).map(it -> reason(agent(Dialect.ZCODER).steer(it))))
        .containsOnly(Reason.UNSUPPORTED);
    assertThat(requests).isEmpty();
  }

  @Test
  void aSteerCarriesItsBlocksAndItsTiming() {
    Steer picture =
        Steer.of(SESSION, List.of(new ContentBlock.Image("AA==", "image/png", null)))
            .withTiming(MidturnInput.Timing.HOLD);
    agent(Dialect.MIDTURN, OPEN_TURN.get(Dialect.MIDTURN), CONSUMED.get(Dialect.MIDTURN))
        .steer(picture)
        .join();

    assertThat(requests.get(1)).contains("image/png", "\"hold\"");
  }

  @ParameterizedTest
  @EnumSource(names = {"MIDTURN", "ZCODER", "TANSR"})
  void aDeliveredSteerThatIsGivenAgainIsARetry(Dialect dialect) {
    Steering steering =
        agent(dialect, OPEN_TURN.get(dialect), CONSUMED.get(dialect), CONSUMED.get(dialect));

    assertThat(steering.steer(steer).join()).isEqualTo(steering.steer(steer).join());
    assertThat(requests).hasSize(3).endsWith(requests.get(1));
  }

  @Test
  void onANewConnectionItsIdIsLookedUp() {
    String receipt = CONSUMED.get(Dialect.MIDTURN);
    List<Steering> agents =
        List.of(
            agent(Dialect.MIDTURN, result("{'turnId':null,'steering':[],'followUp':[]}"), receipt),
            agent(
                Dialect.MIDTURN,
                OPEN_TURN.get(Dialect.MIDTURN),
                error(-32000, "input_conflict"),
                receipt));

    assertThat(agents.stream().map(agent -> agent.steer(steer).join()))
        .containsOnly(new Steered.Accepted(steer.id(), MidturnInput.State.CONSUMED));
  }

  @Test
  void aDeadAgentHasNotRejectedAnything() {
    assertThat(reason(agent(Dialect.MIDTURN).steer(steer))).isEqualTo(Reason.UNREACHABLE);
  }

  @Test
  void aPromptIsAcceptedHandedBackOrKeptForARetry() {
    Steered parked = agent(Dialect.PROMPT, error(-32800, "parked")).steer(steer).join();
    Steer retry = ((Steered.Uncertain) parked).retry();

    assertThat(agent(Dialect.MIDTURN, result("{'messageId':'m'}")).steer(retry).join())
        .isEqualTo(new Steered.Accepted(steer.id(), MidturnInput.State.CONSUMED));
    assertThat(reason(agent(Dialect.PROMPT, error(-32800, "")).send(retry)))
        .isEqualTo(Reason.HANDED_BACK);
    assertThat(requests).hasSize(3).containsOnly(requests.get(0));
    assertThat(requests.get(0)).startsWith("session/prompt").contains(steer.id().value());
  }

  private static Reason reason(CompletableFuture<Steered> result) {
    return ((Steered.Refused) result.join()).reason();
  }
}
