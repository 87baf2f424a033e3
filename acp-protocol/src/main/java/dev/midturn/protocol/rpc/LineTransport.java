package dev.midturn.protocol.rpc;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;

/** ACP's stdio transport: a {@link Connection} with one frame on each line. */
public final class LineTransport {
  public static final int MAX_FRAME_BYTES = 32 * 1024 * 1024;

  private final LineReader reader;
  private final LineWriter writer;
  private final Connection connection;

  public LineTransport(InputStream in, OutputStream out) {
    this.reader = new LineReader(in, MAX_FRAME_BYTES);
    this.writer = new LineWriter(out);
    this.connection = new Connection(writer);
  }

  public Connection connection() {
    return connection;
  }

  /** Receives frames on the calling thread until the input ends. */
  public void listen() throws IOException {
    for (LineReader.Line line = reader.next(); line != null; line = reader.next()) {
      if (line instanceof LineReader.Line.Text frame) {
        if (!frame.text().isBlank()) {
          connection.receive(frame.text());
        }
      } else if (line instanceof LineReader.Line.TooLong) {
        connection.refuse(
            new RpcException(RpcException.INVALID_REQUEST, "The line is over the limit of 32 MiB"));
      } else {
        connection.refuse(
            new RpcException(RpcException.PARSE_ERROR, "The line is not valid UTF-8"));
      }
    }
  }

  /** Ends the output, waiting no longer than {@code patience} for what is still to be written. */
  public void closeOutput(Duration patience) {
    writer.close(patience);
  }
}
