package dev.midturn.front.headless;

import com.google.gson.JsonPrimitive;
import dev.midturn.concurrent.Daemons;
import dev.midturn.front.shared.tansr.TansrInputs;
import dev.midturn.inbox.Refusal;
import dev.midturn.journal.Feed;
import dev.midturn.protocol.dialect.TansrInput;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.WriteNull;
import dev.midturn.protocol.rpc.LineReader;
import dev.midturn.session.Session;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Reads control frames and answers each, until the input or the output ends. */
final class Control {
  /** No UTF-16 code unit takes more than three bytes of UTF-8. */
  private static final int MAX_LINE_BYTES = 3 * ControlFrame.MAX_LINE_CODE_UNITS;

  /** Past this many responses that nobody has read, frames wait. */
  private static final int MAX_UNWRITTEN = 1_024;

  private record Ready(String type, TansrInput.Capabilities capabilities, int maxLineCodeUnits) {}

  private record Response(String type, @WriteNull @Nullable JsonPrimitive id, Record result) {}

  /** The result of a frame that has no counterpart in ACP. */
  private record Own(String outcome, @Nullable String code) {}

  private final Session session;
  private final Feed feed;
  private final Output output;
  private final Semaphore room = new Semaphore(MAX_UNWRITTEN);

  Control(Session session, Feed feed, Output output) {
    this.feed = feed;
    this.session = session;
    this.output = output;
  }

  /**
   * Called in the session's order with the turn open. The result announces that turn, and starts to
   * read.
   */
  Runnable starter(InputStream in) {
    Ready ready =
        new Ready(
            "tansr.input.ready",
            TansrInputs.capabilities(session),
            ControlFrame.MAX_LINE_CODE_UNITS);
    return () -> {
      output.write(Json.write(ready));
      Daemons.start("control-input", () -> read(new LineReader(in, MAX_LINE_BYTES)));
    };
  }

  private void read(LineReader lines) {
    try {
      for (LineReader.Line line = lines.next(); line != null; line = lines.next()) {
        if (line instanceof LineReader.Line.Text text && text.text().isBlank()) {
          continue;
        }
        ControlFrame frame = frame(line);
        room.acquireUninterruptibly();
        // This runs in the session's order, so that a response precedes whatever its frame causes.
        if (!session.inOrder(() -> respond(frame))) {
          return;
        }
      }
    } catch (IOException e) {
      output.tell("Cannot read stdin, so the run goes on without it: " + e.getMessage());
    }
  }

  private ControlFrame frame(LineReader.Line line) {
    if (line instanceof LineReader.Line.Text text) {
      return ControlFrame.parse(text.text(), session.id());
    }
    return line instanceof LineReader.Line.TooLong
        ? ControlFrame.Invalid.tooLong()
        : new ControlFrame.Invalid(null, "the line is not valid UTF-8");
  }

  private boolean respond(ControlFrame frame) {
    if (output.isEnded()) {
      return false;
    }
    Record result;
    try {
      result = obey(frame);
    } catch (Refusal refusal) {
      output.tell(refusal.getMessage());
      result = new Own("rejected", Json.nameOf(refusal.reason()));
    }
    String response = Json.write(new Response("tansr.input.response", frame.id(), result));
    feed.then(
        () -> {
          output.write(response);
          room.release();
        });
    return true;
  }

  private Record obey(ControlFrame frame) {
    if (frame instanceof ControlFrame.Steer steer) {
      return TansrInputs.steer(session, steer.request());
    } else if (frame instanceof ControlFrame.Status status) {
      return TansrInputs.status(session, status.request().inputId(), status.request().target());
    } else if (frame instanceof ControlFrame.Cancel) {
      session.cancel();
      return new Own("cancel_requested", null);
    } else if (frame instanceof ControlFrame.Invalid invalid) {
      output.tell("Rejected a frame: " + invalid.cause());
      return TansrInputs.rejected(TansrInput.Code.INVALID_INPUT);
    }
    return TansrInputs.capabilities(session);
  }
}
