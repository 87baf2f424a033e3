package dev.midturn.model.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.AbortSignal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okio.Buffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EarlyCallTest {
  private final AbortSignal abort = new AbortSignal();
  private ServerSocket server;
  private Socket connection;
  private EarlyCall call;
  private Request request;

  @BeforeEach
  void connect() throws IOException {
    server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    String url = "http://127.0.0.1:" + server.getLocalPort();
    call =
        new EarlyCall(
            new OkHttpClient.Builder().proxy(java.net.Proxy.NO_PROXY).build(),
            new Request.Builder().url(url).build());
    request =
        new Request.Builder()
            .url(url + "/chat")
            .header("x-api-key", "key")
            .post(new JsonBody(new Buffer().writeUtf8("{}\n")))
            .build();
    Thread calling = Daemons.start("early", call::run);
    connection = server.accept();
    while (Stream.of(calling.getStackTrace())
        .noneMatch(frame -> frame.getMethodName().equals("join"))) {
      Thread.onSpinWait();
    }
  }

  @AfterEach
  void close() throws IOException {
    connection.close();
    server.close();
  }

  @Test
  void nothingIsSentBeforeTheRequestWhichThenTakesTheOpenConnection() throws IOException {
    assertThat(connection.getInputStream().available()).isZero();
    connection
        .getOutputStream()
        .write("HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi".getBytes(UTF_8));

    try (Response response = call.send(request, started -> {}, abort).orElseThrow()) {
      assertThat(response.body().string()).isEqualTo("hi");
    }
    assertThat(
            new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8))
                .lines()
                .limit(7))
        .containsExactly(
            "POST /chat HTTP/1.1",
            "x-api-key: key",
            "Content-Type: application/json",
            "Content-Length: 3",
            "Host: 127.0.0.1:" + server.getLocalPort(),
            "",
            "{}");
    assertThat(call.send(request, started -> {}, abort)).isEmpty();
  }

  @Test
  void ifTheServerHasHungUpMeanwhileTheRequestIsLeftToAnotherCall() throws IOException {
    connection.close();
    assertThat(call.send(request, started -> {}, abort)).isEmpty();
  }

  @Test
  void anAbortClosesTheConnection() throws IOException {
    assertThatThrownBy(() -> call.send(request, started -> abort.raise(), abort))
        .isInstanceOf(AbortSignal.Aborted.class);
    assertThat(connection.getInputStream().readAllBytes().length)
        .as("read to its end")
        .isLessThan(200);
  }
}
