package dev.midturn.front.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.dialect.ZcoderInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.Session;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The long waits of both ends, made short. */
class TimeLimitsTest extends ServerFixture {
  private static final Duration SHORT = Duration.ofMillis(300);

  private final CountDownLatch asked = new CountDownLatch(1);

  @Test
  void aQuestionThatNobodyAnswersIsDenied() throws Exception {
    serve(SHORT, ServerConfig.IDLE_LIMIT);
    try (AgentClient client = connect("http", server.port())) {
      SessionId session = newSession(client);
      assertThat(client.agent().prompt(Prompt.Request.of(session, "start")).get().stopReason())
          .isEqualTo(Prompt.StopReason.END_TURN);
      assertThat(toolResult.get()).startsWith("Denied");

      URI late =
          URI.create(
              "http://127.0.0.1:%d/v2/sessions/%s/permission/call_2_0"
                  .formatted(server.port(), session));
      HttpRequest allow =
          HttpRequest.newBuilder(late)
              .header("Authorization", token.authorization())
              .POST(HttpRequest.BodyPublishers.ofString("{\"digest\":\"\",\"verdict\":\"allow\"}"))
              .build();
      assertThat(
              HttpClient.newHttpClient()
                  .send(allow, HttpResponse.BodyHandlers.discarding())
                  .statusCode())
          .isEqualTo(410);
    }
  }

  @Test
  void onlyASessionWithNoClientAndNoTurnIsClosedAndItOpensAgain() throws Exception {
    serve(ServerConfig.PERMISSION_TIMEOUT, SHORT);
    try (AgentClient socket = connect("ws", server.port());
        AgentClient bridge = connect("http", server.port())) {
      SessionId watched = newSession(socket);
      SessionId running = newSession(bridge);
      bridge.agent().prompt(Prompt.Request.of(running, "start"));
      asked.await();
      SessionId detached = newSession(socket);
      socket.agent().closeSession(new SessionRef(detached)).get();
      SessionId unused = newSession(bridge);
      while (host.find(unused).isPresent() || host.find(detached).isPresent()) {
        LockSupport.parkNanos(SHORT.toNanos() / 10);
      }

      assertThat(host.openSessions().stream().map(Session::id))
          .containsExactlyInAnyOrder(watched, running);
      assertThat(bridge.agent().prompt(Prompt.Request.of(unused, "/status")).get().stopReason())
          .isEqualTo(Prompt.StopReason.END_TURN);
    }
  }

  @ParameterizedTest
  @CsvSource({"http, may or may not have been accepted", "ws, was not sent"})
  void withoutTheServerARequestFailsAndSaysWhatIsKnown(String scheme, String known)
      throws Exception {
    serve(ServerConfig.PERMISSION_TIMEOUT, ServerConfig.IDLE_LIMIT);
    try (AgentClient client = connect(scheme, server.port())) {
      SessionId session = newSession(client);
      var turn = client.agent().prompt(Prompt.Request.of(session, "start"));
      asked.await();
      server.stopListening();

      assertThatThrownBy(turn::get).hasMessageContaining("load the session to rejoin it");
      var input =
          client
              .extension(ZcoderInput.class)
              .input(new ZcoderInput.Request(session, null, "1_1", "m1", null, "text"));
      assertThatThrownBy(input::get).hasMessageContainingAll("has not answered for", known);
    }
  }

  private static SessionId newSession(AgentClient client) throws Exception {
    return client.agent().newSession(new Sessions.New("/", List.of())).get().sessionId();
  }

  /** An editor whose user never answers. */
  public final class AbsentUser implements Client {
    @Override
    public void sessionUpdate(SessionUpdate.Notification notification) {}

    @Override
    public CompletableFuture<Permission.Response> requestPermission(Permission.Request request) {
      asked.countDown();
      return new CompletableFuture<>();
    }
  }

  private AgentClient connect(String scheme, int port) throws Exception {
    return Relays.connect(scheme + "://127.0.0.1:" + port, token, SHORT, new AbsentUser());
  }
}
