package dev.midturn.front.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.RepeatedTest;

/** Requests that race the server's stop. */
class StoppingTest extends ServerFixture {
  private static final int CLIENTS = 8;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Set<String> failures = ConcurrentHashMap.newKeySet();
  private final CountDownLatch answered = new CountDownLatch(CLIENTS * 5);

  @RepeatedTest(10)
  void aStoppingServerRefusesNothing() throws Exception {
    serve(ServerConfig.PERMISSION_TIMEOUT, ServerConfig.IDLE_LIMIT);
    SessionId session = host.create(Workspace.at(folder)).id();
    HttpRequest list =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + "/v1/input/list"))
            .header("Authorization", token.authorization())
            .POST(HttpRequest.BodyPublishers.ofString("{\"session_id\":\"" + session + "\"}"))
            .build();
    List<Thread> clients =
        Stream.generate(() -> Daemons.start("client", () -> repeat(list))).limit(CLIENTS).toList();
    answered.await();

    server.close();

    for (Thread client : clients) {
      client
          .interrupt(); // Jetty leaves a socket that it accepts as it stops for the process's exit
      // to close.
      client.join();
    }
    assertThat(failures)
        .allSatisfy(it -> assertThat(it).startsWith("503").contains("server_stopping"));
  }

  private void repeat(HttpRequest request) {
    try {
      while (true) {
        HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
        answered.countDown();
        if (response.statusCode() != 200 && !response.body().isEmpty()) {
          failures.add(response.statusCode() + " " + response.body());
        }
      }
    } catch (IOException | InterruptedException e) {
      // The server has stopped.
    }
  }
}
