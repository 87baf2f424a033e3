package dev.midturn.protocol.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.protocol.rpc.LineReader.Line;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class LineTransportTest {
  @Test
  void framesAreLinesWithNoHeaders() throws IOException {
    ByteArrayOutputStream in = new ByteArrayOutputStream();
    in.writeBytes("\r\n{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"é\"}\r\n".getBytes(UTF_8));
    in.writeBytes(new byte[] {'"', (byte) 0xff, '"', '\n'});
    in.writeBytes(new byte[FrameLimit.bytes() + 2]);
    in.writeBytes("\n{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"last\"}".getBytes(UTF_8));
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    LineTransport transport = new LineTransport(new ByteArrayInputStream(in.toByteArray()), out);
    transport.listen();
    transport.closeOutput(Duration.ofMinutes(1));

    assertThat(out.toString(UTF_8))
        .isEqualTo(
            """
        {"jsonrpc":"2.0","id":1,"error":{"code":-32601,"message":"Unknown method: é"}}
        {"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"The line is not valid UTF-8"}}
        {"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"The line is over the limit of 32 MiB"}}
        {"jsonrpc":"2.0","id":2,"error":{"code":-32601,"message":"Unknown method: last"}}
        """);
  }

  @Test
  void aLineOfExactlyTheLimitPassesWithEitherEnding() throws IOException {
    LineReader reader =
        new LineReader(new ByteArrayInputStream("abcd\nabcd\r\nabcde\nok".getBytes(UTF_8)), 4);
    assertThat(
            Arrays.asList(
                reader.next(), reader.next(), reader.next(), reader.next(), reader.next()))
        .containsExactly(
            new Line.Text("abcd"),
            new Line.Text("abcd"),
            new Line.TooLong("abcde"),
            new Line.Text("ok"),
            null);
  }

  @Test
  void anEndlessLineIsRefusedWithoutWaitingForItsEnd() throws IOException {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return 'x';
          }

          @Override
          public int read(byte[] buffer, int offset, int length) {
            Arrays.fill(buffer, offset, offset + length, (byte) 'x');
            return length;
          }
        };
    assertThat(new LineReader(endless, 100_000).next()).isInstanceOf(Line.TooLong.class);
  }
}
