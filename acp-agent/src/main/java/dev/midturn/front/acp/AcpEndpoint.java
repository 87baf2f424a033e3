package dev.midturn.front.acp;

import dev.midturn.concurrent.SerialQueues;
import dev.midturn.front.acp.extension.MidturnDialect;
import dev.midturn.front.acp.extension.SteeringDialect;
import dev.midturn.front.acp.extension.TansrDialect;
import dev.midturn.front.acp.extension.ZcoderDialect;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.session.SessionHost;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Serves a host's sessions to the one client of a connection. */
public final class AcpEndpoint implements AutoCloseable {
  private final Connection connection;
  private final SerialQueues requests = new SerialQueues("acp-request");
  private final AttachedSessions sessions;

  /** The agent of one editor, which chooses the folders and brings its MCP servers and buffers. */
  public static AcpEndpoint local(Connection connection, SessionHost host, String version) {
    return new AcpEndpoint(connection, host, new Scope.Local(), version);
  }

  /** One of many clients of a server. */
  public static AcpEndpoint served(
      Connection connection, SessionHost host, Scope scope, String version) {
    return new AcpEndpoint(connection, host, scope, version);
  }

  private AcpEndpoint(Connection connection, SessionHost host, Scope scope, String version) {
    this.connection = connection;
    this.sessions = new AttachedSessions(requests, connection, host);
    Front front = new Front(new Peer(connection), host, scope, requests, sessions, version);
    connection.requireFirst("initialize", new Negotiation(connection, front));
    connection.serve(new ZcoderDialect(sessions));
    connection.serve(new TansrDialect(sessions));
    connection.serve(new SteeringDialect(sessions));
    connection.serve(new MidturnDialect(front));
  }

  /** Waits until the requests read so far have been taken up, or {@code timeout} has passed. */
  public void drain(Duration timeout) {
    requests.drain(timeout);
  }

  /** Completes when the updates and answers so far have been written. */
  public CompletableFuture<Void> written() {
    return sessions.written();
  }

  /** The client has gone. Its sessions and their turns are the host's, and go on. */
  @Override
  public void close() {
    connection.close();
    sessions.close();
    requests.close();
  }
}
