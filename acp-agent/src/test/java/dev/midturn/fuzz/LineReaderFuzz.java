package dev.midturn.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.dialect.TansrInput;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.protocol.rpc.LineReader;
import dev.midturn.protocol.rpc.RpcException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;

/**
 * Any bytes on an agent's stdin: lines do not depend on how reads fall, and replies are JSON-RPC.
 */
public final class LineReaderFuzz {
  private static final int LIMIT = 400;

  interface Api {
    @JsonRequest("prompt")
    CompletableFuture<Prompt.Request> prompt(Prompt.Request request);

    @JsonRequest("steer")
    CompletableFuture<TansrInput.Steer> steer(TansrInput.Steer request);
  }

  private LineReaderFuzz() {}

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    List<LineReader.Line> lines = lines(data, Integer.MAX_VALUE);
    assertThat(lines(data, 1 + data.length % 5)).isEqualTo(lines);

    List<String> sent = new ArrayList<>();
    Connection connection = new Connection(sent::add);
    connection.serve(
        new Api() {
          @Override
          public CompletableFuture<Prompt.Request> prompt(Prompt.Request request) {
            assertThat(Json.read(Json.write(request), Prompt.Request.class)).isEqualTo(request);
            return completedFuture(request);
          }

          @Override
          public CompletableFuture<TansrInput.Steer> steer(TansrInput.Steer request) {
            return completedFuture(request);
          }
        });
    for (LineReader.Line line : lines) {
      if (line instanceof LineReader.Line.Text text) {
        assertThat(text.text().getBytes(UTF_8).length).isLessThanOrEqualTo(LIMIT);
        sent.clear();
        connection.receive(text.text());
        assertThat(sent).hasSizeLessThan(2).allSatisfy(LineReaderFuzz::checkReply);
      }
    }
  }

  private static void checkReply(String frame) {
    JsonObject reply = Json.parse(frame).getAsJsonObject();
    assertThat(frame).doesNotContain("\n");
    assertThat(UTF_8.newEncoder().canEncode(frame)).as("%s survives UTF-8", frame).isTrue();
    assertThat(reply.has("id") && reply.has("result") != reply.has("error")).as(frame).isTrue();
    if (reply.has("error")) {
      assertThat(reply.getAsJsonObject("error").get("code").getAsInt())
          .isNotEqualTo(RpcException.INTERNAL_ERROR);
    }
  }

  private static List<LineReader.Line> lines(byte[] data, int bytesPerRead) throws IOException {
    InputStream in =
        new ByteArrayInputStream(data) {
          @Override
          public synchronized int read(byte[] buffer, int offset, int length) {
            return super.read(buffer, offset, Math.min(length, bytesPerRead));
          }
        };
    LineReader reader = new LineReader(in, LIMIT);
    List<LineReader.Line> lines = new ArrayList<>();
    for (LineReader.Line line = reader.next(); line != null; line = reader.next()) {
      lines.add(line);
    }
    return lines;
  }
}
