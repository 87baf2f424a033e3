package dev.midturn.front.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.argThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.mockito.Mockito.withSettings;

import com.google.gson.JsonObject;
import dev.midturn.MockedHost;
import dev.midturn.front.shared.Token;
import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Refusal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server's three fronts and the relay, around a mocked model and editor. */
class ServedFrontsTest extends MockedHost {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final CompletableFuture<String> rest = new CompletableFuture<>();
  private Token token;
  private Server server;

  @BeforeEach
  void serve() throws IOException {
    token = Token.readOrCreate(folder.resolve("token"));
    server = listen(0);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void historyAndTheEventsAfterItHoldAResponseInProgressOnce() throws Exception {
    script(says("earlier"), saysOnce(rest, "Hel"));
    Session session = newSession();
    session.send("first").outcome().join();
    CompletableFuture<Void> streaming = new CompletableFuture<>();
    session.subscribe(
        event -> {
          if (event.body() instanceof Event.TextDelta) {
            streaming.complete(null);
          }
        });
    session.send("second");
    streaming.join();

    JsonObject history = get("/v2/sessions/" + session.id() + "/history");
    rest.complete("lo");
    HttpRequest events =
        request("/v2/sessions/" + session.id() + "/events")
            .header("Last-Event-ID", history.get("lastSeq").getAsString())
            .build();

    assertThat(history.toString()).contains("earlier", "second").doesNotContain("Hel");
    try (Stream<String> lines = http.send(events, HttpResponse.BodyHandlers.ofLines()).body()) {
      assertThat(
              lines
                  .takeWhile(line -> !line.contains("turn.completed"))
                  .filter(line -> line.contains("msg.text.delta"))
                  .map(
                      line ->
                          Json.parse(line.substring("data: ".length()))
                              .getAsJsonObject()
                              .get("text")
                              .getAsString()))
          .containsExactly("Hel", "lo");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTurnsEventsKeepTheirNumbersAcrossARestart(boolean stream) throws Exception {
    script(says("a", "b", "c"));
    Session session = newSession();
    String body = Json.write(new Zcoder.Turn("start", true, session.id(), "p1", stream));
    http.send(
        request("/v1/turn").POST(HttpRequest.BodyPublishers.ofString(body)).build(),
        HttpResponse.BodyHandlers.discarding());
    await(session, Event.TurnEnded.class);
    List<JsonObject> before = poll(session.id());

    server.close();
    killAndRestart();
    server = listen(0);

    assertThat(before)
        .map(event -> event.get("event").getAsString())
        .containsExactly("status", "message", "complete");
    assertThat(before.get(1).get("content").getAsString()).isEqualTo("abc");
    assertThat(poll(session.id())).isEqualTo(before);
  }

  @Test
  void aCancelFromAnOutageThatOutlastsTheTimeoutHoldsOnceTheServerIsBack() throws Exception {
    script(saysOnce(rest, "Hel"));
    Client editor = mock(Client.class, withSettings().withoutAnnotations());
    try (AgentClient client = relay(editor)) {
      SessionId id = client.agent().newSession(new Sessions.New("/", null)).join().sessionId();
      var turn = client.agent().prompt(Prompt.Request.of(id, "start"));
      verify(editor, timeout(TIMEOUT_MILLIS))
          .sessionUpdate(argThat(it -> it.update() instanceof SessionUpdate.AgentChunk));
      int port = server.port();

      server.stopListening();
      client.agent().cancel(new SessionRef(id));
      assertThatThrownBy(turn::join).hasMessageContaining("has not answered");
      server = listen(port);

      assertThat(
              ((Event.TurnEnded) await(host.find(id).orElseThrow(), Event.TurnEnded.class).body())
                  .outcome()
                  .reason())
          .isEqualTo(EndReason.ABORTED_STREAMING);
      client.extension(MidturnInput.class).list(new SessionRef(id)).join();
      verify(editor).sessionUpdate(argThat(it -> it.update() instanceof SessionUpdate.AgentChunk));
    }
  }

  @Test
  void aSessionThatCannotBeResumedAtFirstAfterARestartIsTriedAgain() throws Exception {
    Client editor = mock(Client.class, withSettings().withoutAnnotations());
    try (AgentClient client = relay(editor)) {
      SessionId id = client.agent().newSession(new Sessions.New("/", null)).join().sessionId();
      int port = server.port();
      server.close();
      when(toolboxes.open(any()))
          .thenThrow(new Refusal(Refusal.Reason.STORE_UNAVAILABLE, "not yet"))
          .thenReturn(toolbox);
      killAndRestart();
      server = listen(port);

      verify(editor, timeout(TIMEOUT_MILLIS).times(2))
          .sessionUpdate(argThat(it -> it.update() instanceof SessionUpdate.Commands));
      assertThat(client.extension(MidturnInput.class).list(new SessionRef(id)).join().turnId())
          .isNull();
    }
  }

  @Test
  void aClientThatHasLeftKeepsNoThread() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    List<Thread> its;
    try (AgentClient client = relay(mock(Client.class, withSettings().withoutAnnotations()))) {
      client.agent().newSession(new Sessions.New("/", null)).join();
      its =
          Thread.getAllStackTraces().keySet().stream()
              .filter(
                  thread ->
                      !before.contains(thread)
                          && List.of("acp-request", "link").contains(thread.getName()))
              .toList();
    }

    assertThat(its).isNotEmpty();
    for (Thread thread : its) {
      thread.join(TIMEOUT_MILLIS);
      assertThat(thread.isAlive()).as(thread.getName()).isFalse();
    }
  }

  private Server listen(int port) throws IOException {
    return Server.start(
        host,
        new ServerConfig(
            folder.toRealPath(),
            new Address(InetAddress.getLoopbackAddress(), port, null),
            token,
            ApprovalPolicy.ALL),
        null);
  }

  private AgentClient relay(Client editor) throws Exception {
    return Relays.connect("ws://127.0.0.1:" + server.port(), token, Duration.ofMillis(300), editor);
  }

  private List<JsonObject> poll(SessionId session) throws Exception {
    List<JsonObject> events = new ArrayList<>();
    String route = "/v1/events?prompt_id=p1&session_id=" + session + "&after=";
    for (JsonObject event = get(route + 0);
        event.has("seq");
        event = get(route + event.get("seq"))) {
      events.add(event);
    }
    return events;
  }

  private JsonObject get(String path) throws Exception {
    return Json.parse(http.send(request(path).build(), HttpResponse.BodyHandlers.ofString()).body())
        .getAsJsonObject();
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path))
        .header("Authorization", token.authorization());
  }
}
