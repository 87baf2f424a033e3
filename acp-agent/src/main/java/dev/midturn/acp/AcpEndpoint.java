package dev.midturn.acp;

import dev.midturn.protocol.rpc.Connection;
import dev.midturn.session.SessionHost;
import java.nio.file.Path;
import java.time.Duration;

/** Serves a host's sessions to the one client of a connection. */
public final class AcpEndpoint implements AutoCloseable {
  private final Connection connection;
  private final Lanes lanes = new Lanes();
  private final Attachments attachments = new Attachments(lanes);

  /** The agent of one editor, which chooses the folders and brings its MCP servers and buffers. */
  public static AcpEndpoint local(Connection connection, SessionHost host, String version) {
    return new AcpEndpoint(connection, host, new Scope.Local(), version);
  }

  /** One of many clients of a server, whose workspace and approval policy rule. */
  public static AcpEndpoint served(
      Connection connection, SessionHost host, Path workspace, String version) {
    return new AcpEndpoint(connection, host, new Scope.Served(workspace), version);
  }

  private AcpEndpoint(Connection connection, SessionHost host, Scope scope, String version) {
    this.connection = connection;
    connection.requireFirst("initialize");
    connection.serve(
        new StandardMethods(new Peer(connection), host, scope, lanes, attachments, version));
    connection.serve(new ZcoderDialect(attachments));
    connection.serve(new TansrDialect(attachments));
    connection.serve(new SteeringDialect(attachments));
    connection.serve(new MidturnDialect(attachments));
  }

  /** Waits until the requests read so far have been taken up, or {@code patience} has passed. */
  public void drain(Duration patience) {
    lanes.drain(patience);
  }

  /** The client has gone. Its sessions and their turns are the host's, and go on. */
  @Override
  public void close() {
    connection.close();
    attachments.close();
  }
}
