package dev.midturn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.config.Settings;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.Tool;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.dialect.ZcoderInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.remote.RemoteAgent;
import dev.midturn.remote.ServerAddress;
import dev.midturn.session.Daemons;
import dev.midturn.session.Session;
import dev.midturn.session.SessionConfig;
import dev.midturn.session.SessionHost;
import dev.midturn.store.SqliteStore;
import dev.midturn.tool.Toolboxes;
import dev.midturn.wire.Token;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The long waits of both ends, made short. */
@Timeout(60)
class TimeLimitsTest {
  private static final Duration SHORT = Duration.ofMillis(300);
  private static final int CLIENTS = 8;

  @TempDir Path folder;
  private final CompletableFuture<String> toolResult = new CompletableFuture<>();
  private final CountDownLatch asked = new CountDownLatch(1);
  private SessionHost host;
  private Server server;
  private Token token;

  private void serve(Duration permissionTimeout, Duration idleLimit) throws IOException {
    Model scripted =
        (request, listener, abort) -> {
          List<Message.Call> calls =
              List.of(new Message.Call("c", Tool.SHELL, "{\"command\":\"true\"}", null));
          if (request.messages().get(request.messages().size() - 1)
              instanceof Message.Result result) {
            toolResult.complete(result.text());
            calls = List.of();
          }
          return new Model.Response(
              new Message.Assistant(List.of(), "ok", calls), Model.Finish.COMPLETE, null);
        };
    Map<String, String> env = Map.of("MIDTURN_HOME", folder.resolve("home").toString());
    host =
        new SessionHost(
            new SqliteStore(folder.resolve("data"), Path.of("target", "native")),
            ModelCatalog.of("scripted", scripted),
            new Toolboxes(Settings.load(Map.of(), env), env),
            SessionConfig.DEFAULT.withPermissionTimeout(permissionTimeout));
    token = Token.readOrCreate(folder.resolve("token"));
    server =
        Server.start(
            host,
            new Site(
                folder.toRealPath(),
                InetAddress.getLoopbackAddress(),
                0,
                null,
                token,
                ApprovalPolicy.ASK,
                permissionTimeout,
                idleLimit,
                "test"));
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void aQuestionThatNobodyAnswersIsDenied() throws Exception {
    serve(SHORT, Site.IDLE_LIMIT);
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
    serve(Site.PERMISSION_TIMEOUT, SHORT);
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
    serve(Site.PERMISSION_TIMEOUT, Site.IDLE_LIMIT);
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

  @RepeatedTest(10)
  void aStoppingServerRefusesNothing() throws Exception {
    serve(Site.PERMISSION_TIMEOUT, Site.IDLE_LIMIT);
    SessionId session = host.create(Workspace.at(folder)).id();
    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    HttpRequest list =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + "/v1/input/list"))
            .header("Authorization", token.authorization())
            .POST(HttpRequest.BodyPublishers.ofString("{\"session_id\":\"" + session + "\"}"))
            .build();
    Set<String> failures = ConcurrentHashMap.newKeySet();
    CountDownLatch answered = new CountDownLatch(CLIENTS * 5);
    Callable<Boolean> client =
        () -> {
          while (true) {
            HttpResponse<String> response = http.send(list, HttpResponse.BodyHandlers.ofString());
            answered.countDown();
            if (response.statusCode() != 200 && !response.body().isEmpty()) {
              failures.add(response.statusCode() + " " + response.body());
            }
          }
        };
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<Boolean>> clients =
        Stream.generate(() -> threads.submit(client)).limit(CLIENTS).toList();
    answered.await();
    server.close();

    for (Future<Boolean> ended : clients) {
      assertThatThrownBy(ended::get).hasCauseInstanceOf(IOException.class);
    }
    threads.shutdown();
    assertThat(failures)
        .allSatisfy(it -> assertThat(it).startsWith("503").contains("server_stopping"));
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
    RemoteAgent agent =
        new RemoteAgent(
            ServerAddress.parse(scheme + "://127.0.0.1:" + port), token, null, SHORT, "test");
    Pipe requests = Pipe.open();
    Pipe replies = Pipe.open();
    FutureTask<Boolean> serving =
        new FutureTask<>(
            () -> {
              agent.serve(
                  Channels.newInputStream(requests.source()),
                  Channels.newOutputStream(replies.sink()));
              return true;
            });
    Daemons.start("remote-agent", serving);
    AgentClient client =
        AgentClient.connect(
            Channels.newInputStream(replies.source()),
            Channels.newOutputStream(requests.sink()),
            new AbsentUser());
    client.agent().initialize(new Initialize.Request(1, null, null)).get();
    return client;
  }
}
