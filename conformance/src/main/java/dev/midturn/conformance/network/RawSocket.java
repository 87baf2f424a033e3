package dev.midturn.conformance.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** A loopback connection on which a test writes HTTP by hand, and reads only when it wants to. */
public final class RawSocket implements AutoCloseable {
  private final Socket socket;
  private final BufferedReader in;

  /** Sends {@code head}, whose lines are given without their ends, and then {@code body}. */
  public RawSocket(int port, List<String> head, String body) {
    socket = Uncheck.get(() -> new Socket(InetAddress.getLoopbackAddress(), port));
    in = new BufferedReader(new InputStreamReader(Uncheck.get(socket::getInputStream), UTF_8));
    Uncheck.run(() -> socket.setSoTimeout(30_000));
    write((String.join("\r\n", head) + "\r\nHost: localhost\r\n\r\n" + body).getBytes(UTF_8));
  }

  public static RawSocket upgrading(int port, String authorization) {
    return new RawSocket(
        port,
        List.of(
            "GET /acp HTTP/1.1",
            "Authorization: " + authorization,
            "Connection: Upgrade",
            "Upgrade: websocket",
            "Sec-WebSocket-Version: 13",
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA=="),
        "");
  }

  /** From now on a read fails after {@code timeout}. */
  public void readFor(Duration timeout) {
    Uncheck.run(() -> socket.setSoTimeout((int) timeout.toMillis()));
  }

  /** Sends a short WebSocket text frame, masked with zeros. */
  public void sendText(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    assertThat(bytes.length).isLessThan(126);
    write(
        ByteBuffer.allocate(6 + bytes.length)
            .put((byte) 0x81)
            .put((byte) (0x80 | bytes.length))
            .putInt(0)
            .put(bytes)
            .array());
  }

  /** Reads up to and including {@code end}; null if the connection ends first. */
  public @Nullable String readThrough(String end) {
    StringBuilder text = new StringBuilder();
    while (text.indexOf(end, Math.max(0, text.length() - end.length())) < 0) {
      int next = Uncheck.get(in::read);
      if (next < 0) {
        return null;
      }
      text.append((char) next);
    }
    return text.toString();
  }

  public String readToEnd() {
    StringWriter text = new StringWriter();
    Uncheck.run(() -> in.transferTo(text));
    return text.toString();
  }

  private void write(byte[] bytes) {
    Uncheck.run(() -> socket.getOutputStream().write(bytes));
  }

  @Override
  public void close() {
    Uncheck.run(socket::close);
  }
}
