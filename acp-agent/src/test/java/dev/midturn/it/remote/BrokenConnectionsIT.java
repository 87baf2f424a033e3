package dev.midturn.it.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Question;
import dev.midturn.conformance.inbox.ZcoderInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.network.CuttingProxy;
import dev.midturn.conformance.network.RawSocket;
import dev.midturn.conformance.network.Served;
import dev.midturn.conformance.network.Subscriber;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What cuts, departures and a killed server do to a turn. */
class BrokenConnectionsIT extends BlackBox {
  private static final int CUTS = 100;

  private Served server;
  private CuttingProxy proxy;

  @BeforeEach
  void start() {
    server = new Served(stage, "--context-window", "100000000");
    proxy = new CuttingProxy(server.port);
  }

  @AfterEach
  void stop() {
    proxy.close();
  }

  private AcpClient throughProxy(String scheme) {
    return stage.connect(Served.connecting(scheme, proxy.port())).initialize();
  }

  @Test
  void aHundredCutsCostTheBridgeNoInputAndNoEvent() {
    AcpSession session = throughProxy("").newSession();
    Call turn = session.prompt("start");
    Exchange response = model.next();
    ZcoderInbox inbox = new ZcoderInbox(session);
    inbox.list(); // Answered behind the prompt's own request, which is not to be cut here.

    List<String> steers = steerThroughCuts(session, turn, response, inbox::steer);

    assertThat(session.echoes()).isEqualTo(steers);
    assertThat(proxy.cuts.all())
        .anyMatch(cut -> cut.isReply() && cut.request().startsWith("POST /v1/input "))
        .anyMatch(cut -> cut.isReply() && cut.request().startsWith("GET /v1/events"));
  }

  @Test
  void aRequestThatBreaksOffIsNotRefusedForItsContent() throws IOException {
    String whole =
        "POST /v1/input HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer "
            + server.token()
            + "\r\nContent-Length: 9\r\n\r\n{\"a\":\"b\"}";
    assertThat(replyTo(whole.substring(0, whole.length() - 2)))
        .startsWith("HTTP/1.1 400")
        .contains("incomplete_request");
    // Inside the headers, Jetty sometimes hangs up before it has answered.
    for (int sent = 1; sent < whole.indexOf('{'); sent++) {
      assertThat(replyTo(whole.substring(0, sent))).matches("|(?s).*incomplete_request.*");
    }
  }

  private String replyTo(String halfARequest) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port)) {
      socket.getOutputStream().write(halfARequest.getBytes(UTF_8));
      socket.shutdownOutput();
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  @Test
  void aHundredCutsCostAnEventStreamNothing() {
    String path = server.newV2Session("prompt", "start");
    Exchange response = model.next();
    proxy.cutAtRandom(2, CUTS);
    List<Subscriber.Sent> events = new ArrayList<>();
    try (Subscriber subscriber =
        new Subscriber(proxy.port(), server.token(), path + "/events", -1)) {
      for (int i = 0; proxy.cuts.size() < CUTS; i++) {
        response.stream("word " + i);
        events.addAll(subscriber.through("msg.text.delta"));
        assertThat(events.get(events.size() - 1).data().get("text").text()).isEqualTo("word " + i);
      }
      response.say("end");
      events.addAll(subscriber.through("turn.completed"));
    }
    assertThat(events.stream().map(Subscriber.Sent::id).toList())
        .isEqualTo(LongStream.rangeClosed(1, events.size()).boxed().toList());
  }

  @Test
  void aPromptOfUncertainFateIsNeverSentAgain() {
    model.agree();
    AcpSession session = throughProxy("").newSession();
    proxy.cutOnce("POST /v1/turn", true);
    assertThat(session.ask("arrives")).isEqualTo("ok");
    proxy.cutOnce("POST /v1/turn", false);
    assertThat(session.prompt("never arrives").error().get("message").text())
        .contains("not sent again");

    assertThat(proxy.cuts.size()).isEqualTo(2);
    assertThat(proxy.requests.all()).filteredOn(it -> it.startsWith("POST /v1/turn")).hasSize(2);
    assertThat(model.requests()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ws://"})
  void afterAKillAndARestartResumeDeliversWhatWasAccepted(String scheme) {
    AcpSession session = server.editor(scheme).newSession();
    Call turn = session.prompt("start");
    model.next();
    new ZcoderInbox(session).steer("kept");
    server.process.kill();
    server = new Served(stage, "--port", String.valueOf(server.port));

    assertThat(turn.errorCode()).isEqualTo(-32603);
    model.agree();
    assertThat(session.ask("/queue resume")).endsWith("ok");
    assertThat(model.lastRequest().delivered("start", "kept")).containsExactly("start", "kept");
  }

  @Test
  void aCutLeavesThePromptAndItsQuestionOpen() {
    AcpClient client = throughProxy("ws://");
    client.holdQuestions();
    AcpSession session = client.newSession();
    Call turn = session.prompt("start");
    model.next().run("echo ran > file");
    Question question = client.nextQuestion();

    proxy.cutAll();
    question.allow();
    model.next().say("still here");

    assertThat(turn.stopReason()).isEqualTo("end_turn");
    assertThat(session.said()).isEqualTo("still here");
    assertThat(client.questionsHeld()).isOne();
    assertThat(stage.read("file")).isEqualTo("ran\n");
  }

  @Test
  void aHundredCutsCostTheRelayNoInputAndNoCharacter() {
    AcpSession session = throughProxy("ws://").newSession();
    Call turn = session.prompt("start");

    // This dialect has no ids, so only the link keeps a steer from arriving twice.
    var unused =
        steerThroughCuts(
            session,
            turn,
            model.next(),
            text -> session.call("_session/steering", "prompt", Blocks.text(text)).result());
  }

  /**
   * Streams and steers until the proxy has cut enough, checks that all of it arrived once, and
   * gives the steers.
   */
  private List<String> steerThroughCuts(
      AcpSession session, Call turn, Exchange first, Consumer<String> steer) {
    proxy.cutAtRandom(1, CUTS);
    Exchange response = first;
    List<String> steers = new ArrayList<>();
    StringBuilder said = new StringBuilder();
    while (proxy.cuts.size() < CUTS) {
      String words = "<" + steers.size() + ">";
      steers.add("steer " + steers.size());
      said.append(words).append('.');
      response.stream(words);
      steer.accept(steers.get(steers.size() - 1));
      response.say(".");
      response = model.next();
    }
    response.say("end");

    assertThat(turn.stopReason()).isEqualTo("end_turn");
    assertThat(response.request().delivered(steers.toArray(String[]::new))).isEqualTo(steers);
    assertThat(session.said()).isEqualTo(said + "end");
    return steers;
  }

  @Test
  void aCancelOnASilentLinkTakesEffectWithinSeconds() {
    AcpSession session = throughProxy("ws://").newSession();
    Call turn = session.prompt("start");
    Exchange response = model.next().stream("Hel");
    session.awaitUpdate("agent_message_chunk", "Hel");

    proxy.silenceAll();
    response.stream("lo");
    session.cancel();

    assertThat(turn.stopReason()).isEqualTo("cancelled");
    response.awaitHangUp();
    assertThat(session.said()).isEqualTo("Hello");
  }

  @Test
  void afterARestartALateApprovalRunsNothingAndTheEditorIsBroughtUpToDate() {
    AcpClient client = server.editor("ws://");
    client.holdQuestions();
    AcpSession session = client.newSession();
    Call turn = session.prompt("start");
    model.next().stream("first").run("echo ran > file");
    Question stale = client.nextQuestion();

    server.process.kill();
    server = new Served(stage, "--port", String.valueOf(server.port));
    assertThat(turn.error().get("message").text()).contains("restarted");
    session.awaitUpdate("tool_call_update", "interrupted");
    Call second = session.prompt("again");
    model.next().run("echo ran > file");
    Question fresh = client.nextQuestion();
    stale.allow();
    fresh.reject();
    model.next().say("second");

    assertThat(second.stopReason()).isEqualTo("end_turn");
    assertThat(session.said()).containsOnlyOnce("first").endsWith("second");
    assertThat(session.echoes()).isEmpty();
    assertThat(stage.read("file")).isEmpty();
  }

  @Test
  void anEventStreamGoesOnAcrossAKill() {
    String path = server.newV2Session("prompt", "start");
    List<Subscriber.Sent> events = new ArrayList<>();
    try (Subscriber subscriber =
        new Subscriber(server.port, server.token(), path + "/events", -1)) {
      model.next().stream("shown");
      events.addAll(subscriber.through("msg.text.delta"));

      server.process.kill();
      server = new Served(stage, "--port", String.valueOf(server.port));
      events.addAll(subscriber.through("turn.aborted"));
    }

    assertThat(events)
        .map(Subscriber.Sent::id)
        .isEqualTo(LongStream.rangeClosed(1, events.size()).boxed().toList());
    assertThat(events)
        .map(Subscriber.Sent::type)
        .endsWith("msg.text.delta", "msg.block.end", "turn.aborted");
    assertThat(server.get(path + "/history").expect(200).toString()).contains("shown");
  }

  @ParameterizedTest
  @CsvSource({"ws://, ''", "'', ws://"})
  void anotherClientJoinsTheTurnOfOneThatHasLeft(String first, String second) {
    AcpClient leaving = server.editor(first);
    leaving.holdQuestions();
    AcpSession left = leaving.newSession();
    left.prompt("start");
    model.next().stream("looking").run("true");
    leaving.nextQuestion().allow();
    model.next().run("echo ran > file");
    leaving.nextQuestion();
    leaving.process().closeInput();
    assertThat(leaving.process().awaitExit()).isZero();

    AcpClient joining = server.editor(second);
    joining.holdQuestions();
    AcpSession joined = joining.load(left.id());
    Question question = joining.nextQuestion();
    assertThat(question.toolCall().get("title").text()).isEqualTo("echo ran > file");
    new ZcoderInbox(joined).steer("go left");
    question.allow();
    model.next().say(" done");

    joined.awaitUpdate("agent_message_chunk", " done");
    assertThat(joined.said()).isEqualTo("looking done");
    assertThat(joined.echoes()).containsExactly("start", "go left");
    assertThat(stage.read("file")).isEqualTo("ran\n");
  }

  @Test
  void clientsThatStopReadingHoldNobodyUpAndALongReplayGetsThrough() {
    AcpSession healthy = server.editor("ws://").newSession();
    try (RawSocket socket = RawSocket.upgrading(server.port, "Bearer " + server.token());
        RawSocket stream =
            new RawSocket(
                server.port,
                List.of(
                    "GET /v2/sessions/" + healthy.id() + "/events HTTP/1.0",
                    "Authorization: Bearer " + server.token()),
                "")) {
      assertThat(socket.readThrough("\r\n\r\n"))
          .contains(" 101 ")
          .containsIgnoringCase("Acp-Connection-Id");
      socket.sendText(
          Node.object(
                  "jsonrpc",
                  "2.0",
                  "id",
                  1,
                  "method",
                  "initialize",
                  "params",
                  Node.object("protocolVersion", 1))
              .toString());
      socket.sendText(
          Node.object(
                  "jsonrpc",
                  "2.0",
                  "id",
                  2,
                  "method",
                  "session/load",
                  "params",
                  Node.object("sessionId", healthy.id(), "cwd", "/"))
              .toString());
      assertThat(socket.readThrough("configOptions")).isNotNull();
      assertThat(stream.readThrough("retry: 3000")).isNotNull();

      for (int turns = 0; turns < 4; turns++) {
        Call turn = healthy.prompt("say seven mebibytes");
        model.next().stream("x".repeat(1 << 20), 7).say(".");
        assertThat(turn.stopReason()).isEqualTo("end_turn");
      }
      long caughtUp = 0;
      for (int turns = 0; turns < 4; turns++) {
        caughtUp += socket.readThrough("usage_update").chars().filter(c -> c == 'x').count();
      }
      assertThat(caughtUp)
          .as("the text, and an x in each word \"text\"")
          .isBetween(28L << 20, (28L << 20) + 1_000);
    }
    assertThat(server.editor("ws://").load(healthy.id()).said().length()).isEqualTo((28 << 20) + 4);
  }
}
