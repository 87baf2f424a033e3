package dev.midturn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.concurrent.Daemons;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** A scripted model server on loopback. Its first response calls tools, and the others answer. */
final class TrainingModel implements AutoCloseable {
  private static final String CALL =
      """
      {"choices":[{"delta":{"reasoning":"r","content":"c","tool_calls":[\
      {"index":0,"id":"a","function":{"name":"run_command","arguments":"{\\"command\\":\\"echo\\"}"}},\
      {"index":1,"id":"b","function":{"name":"read_file","arguments":"{\\"path\\":\\"none\\"}"}}]},\
      "finish_reason":"tool_calls"}]}""";
  private static final String ANSWER =
      """
      {"choices":[{"delta":{"content":"c"},"finish_reason":"stop"}],"usage":{"prompt_tokens":1,"completion_tokens":1}}""";

  private final ServerSocket listener = new ServerSocket(0, 2, InetAddress.getLoopbackAddress());

  TrainingModel() throws IOException {
    Daemons.start("scripted-model", this::answer);
  }

  String url() {
    return "http://localhost:" + listener.getLocalPort() + "/v1";
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void answer() {
    for (String chunk = CALL; !listener.isClosed(); chunk = ANSWER) {
      try (Socket socket = listener.accept()) {
        String body = "data: " + chunk + "\n\ndata: [DONE]\n\n";
        socket
            .getOutputStream()
            .write(
                ("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n"
                        + Integer.toHexString(body.length())
                        + "\r\n"
                        + body
                        + "\r\n0\r\n\r\n")
                    .getBytes(UTF_8));
        socket.getInputStream().transferTo(OutputStream.nullOutputStream());
      } catch (IOException e) {
        // The agent has hung up, or the training is over.
      }
    }
  }
}
