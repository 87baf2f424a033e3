package dev.midturn.model.http;

import com.google.gson.JsonElement;
import dev.midturn.port.AbortSignal;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import dev.midturn.protocol.rpc.LineReader;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * The payloads of a streamed response, whether server-sent events or lines of JSON.
 *
 * <p>A standard SSE reader would hold a line of any length, and would drop the {@code error:} lines
 * that some llama.cpp versions send.
 */
public final class EventReader {
  private final int maxEventBytes;

  private final LineReader lines;
  private boolean started;
  private @Nullable String id;
  private @Nullable String lastId;

  public EventReader(InputStream body) {
    this(body, 4 << 20);
  }

  public EventReader(InputStream body, int maxEventBytes) {
    this.maxEventBytes = maxEventBytes;
    lines = new LineReader(body, maxEventBytes);
  }

  /** The id of the last whole event that had one, from which a server may resume the stream. */
  public @Nullable String lastId() {
    return lastId;
  }

  public void readInto(ModelServer.EventSink sink, AbortSignal abort) throws IOException, Failure {
    for (JsonElement event = next(); event != null; event = next()) {
      abort.check();
      if (!sink.accept(event)) {
        break;
      }
    }
    sink.end();
  }

  /** The next event, or null after the last. */
  private @Nullable JsonElement next() throws IOException, Failure {
    String payload = payload();
    try {
      return payload == null || payload.equals("[DONE]") ? null : Json.parse(payload);
    } catch (JsonException e) {
      throw new Failure(Failure.Kind.CUT_OFF, "an event is not valid JSON");
    }
  }

  private @Nullable String payload() throws IOException, Failure {
    StringBuilder data = new StringBuilder();
    for (String line = line(); line != null; line = line()) {
      if (line.startsWith("data:")) {
        data.append(data.isEmpty() ? "" : "\n").append(line, 5, line.length());
        if (data.length() > maxEventBytes) {
          throw tooLong();
        }
      } else if (line.isEmpty()) {
        lastId = id;
        if (!data.toString().isBlank()) {
          break;
        }
        data.setLength(0);
      } else if (line.startsWith("id:")) {
        id = line.substring(3).strip();
      } else if (line.startsWith("error:")) {
        throw Failure.refused(0, line.substring(6), null);
      } else if (line.startsWith("{\"")) {
        return line;
      } else if (!started && (line.startsWith("<") || line.equals("{"))) {
        throw new Failure(
            Failure.Kind.UNUSABLE,
            "it sent a web page or a plain document, not a stream of events; check --base-url");
      }
      started |= !line.isEmpty();
    }
    String payload = data.toString().strip();
    return payload.isEmpty() ? null : payload;
  }

  private @Nullable String line() throws IOException, Failure {
    LineReader.Line line = lines.next();
    if (line instanceof LineReader.Line.TooLong) {
      throw tooLong();
    } else if (line instanceof LineReader.Line.NotUtf8) {
      throw new Failure(Failure.Kind.UNUSABLE, "its response is not UTF-8");
    }
    return line instanceof LineReader.Line.Text text ? text.text() : null;
  }

  private Failure tooLong() {
    return new Failure(
        Failure.Kind.UNUSABLE, "it sent an event of more than " + (maxEventBytes >> 20) + " MiB");
  }
}
