package dev.midturn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.concurrent.Daemons;
import dev.midturn.net.Tls;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ServerSocketFactory;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;

/** A scripted model server on loopback. Its first response calls tools, and the others answer. */
final class TrainingModel implements AutoCloseable {
  private static final String CALL =
      """
      {"choices":[{"delta":{"reasoning":"r","content":"c","tool_calls":[\
      {"index":0,"id":"a","function":{"name":"run_command","arguments":"{\\"command\\":\\"echo\\"}"}},\
      {"index":1,"id":"b","function":{"name":"read_file","arguments":"{\\"path\\":\\"none\\"}"}},\
      {"index":2,"id":"c","function":{"name":"start_agent","arguments":"{\\"task\\":\\"t\\"}"}}]},\
      "finish_reason":"tool_calls"}]}""";
  private static final String ANSWER =
      """
      {"choices":[{"delta":{"content":"c"},"finish_reason":"stop"}],"usage":{"prompt_tokens":1,"completion_tokens":1}}""";

  private final ServerSocket listener;

  private final String scheme;

  /** On plain HTTP. */
  TrainingModel() throws IOException {
    this("http", ServerSocketFactory.getDefault());
  }

  private TrainingModel(String scheme, ServerSocketFactory sockets) throws IOException {
    this.scheme = scheme;
    listener = sockets.createServerSocket(0, 2, InetAddress.getLoopbackAddress());
    Daemons.start("scripted-model", this::answer);
  }

  /** Like a hosted one. It makes this process trust it, by a file in {@code folder}. */
  static TrainingModel behindTls(Path folder) throws IOException, GeneralSecurityException {
    HeldCertificate own =
        new HeldCertificate.Builder().addSubjectAlternativeName("localhost").build();
    KeyStore roots = KeyStore.getInstance("JKS");
    roots.load(null, null);
    roots.setCertificateEntry("model", own.certificate());
    try (OutputStream out = Files.newOutputStream(folder.resolve("roots"))) {
      roots.store(out, new char[0]);
    }
    System.setProperty("javax.net.ssl.trustStore", folder.resolve("roots").toString());
    var unused = Tls.trusting(Files.writeString(folder.resolve("root.pem"), own.certificatePem()));
    return new TrainingModel(
        "https",
        new HandshakeCertificates.Builder()
            .heldCertificate(own)
            .build()
            .sslContext()
            .getServerSocketFactory());
  }

  String url() {
    return scheme + "://localhost:" + listener.getLocalPort() + "/v1";
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void answer() {
    for (String chunk = CALL; !listener.isClosed(); ) {
      try (Socket socket = listener.accept()) {
        if (socket.getInputStream().read() < 0) {
          continue;
        }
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
        chunk = ANSWER;
        socket.getInputStream().transferTo(OutputStream.nullOutputStream());
      } catch (IOException e) {
        // The agent has hung up, or the training is over.
      }
    }
  }
}
