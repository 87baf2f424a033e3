package dev.midturn.protocol.rpc;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.function.Consumer;

/** ACP's stdio transport: a {@link Connection} with one frame on each line. */
public final class LineTransport {
  private final InputStream in;
  private final LineWriter writer;
  private final Connection connection;

  public LineTransport(InputStream in, OutputStream out) {
    this.in = in;
    this.writer = new LineWriter(out);
    this.connection = new Connection(writer, Connection.CANCEL_REQUEST, writer::ifRoom);
  }

  public Connection connection() {
    return connection;
  }

  /** Receives frames on the calling thread until the input ends. */
  public void listen() throws IOException {
    // This thread answers bad frames itself, and must still get to a cancel behind them.
    writer.reserveRoomForThisThread();
    readFrames(in, connection::receive, writer);
  }

  /**
   * Reads to the end of {@code in}. The error response to a line that cannot be a frame goes to
   * {@code refusals}.
   */
  public static void readFrames(InputStream in, Consumer<String> frames, Consumer<String> refusals)
      throws IOException {
    LineReader reader = new LineReader(in, FrameLimit.bytes());
    for (LineReader.Line line = reader.next(); line != null; line = reader.next()) {
      if (line instanceof LineReader.Line.Text frame) {
        if (!frame.text().isBlank()) {
          frames.accept(frame.text());
        }
      } else if (line instanceof LineReader.Line.TooLong cut) {
        refusals.accept(
            Frames.failure(
                Frames.requestIdIn(cut.start()),
                new RpcException(
                    RpcException.INVALID_REQUEST, "The line is over " + FrameLimit.describe())));
      } else {
        refusals.accept(
            Frames.failure(
                null, new RpcException(RpcException.PARSE_ERROR, "The line is not valid UTF-8")));
      }
    }
  }

  /** Ends the output, waiting no longer than {@code timeout} for what is still to be written. */
  public void closeOutput(Duration timeout) {
    writer.close(timeout);
  }
}
