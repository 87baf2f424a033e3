package dev.midturn.remote;

import dev.midturn.protocol.rpc.LineTransport;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.wire.Token;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.http.HttpClient;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A server, as the ACP agent of one editor.
 *
 * @param trust null for the JVM's own certificates
 * @param patience how long requests wait for a server that has gone silent
 */
public record RemoteAgent(
    ServerAddress target,
    Token token,
    @Nullable SSLContext trust,
    Duration patience,
    String version) {
  public static final Duration PATIENCE = Duration.ofSeconds(60);

  static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  /** Both to pass on what was read, and to write what was answered: an editor allows 2 s (S8). */
  static final Duration EXIT_PATIENCE = Duration.ofMillis(700);

  /** Serves until the input ends. Running turns are the server's, and go on. */
  public void serve(InputStream in, OutputStream out) throws IOException {
    HttpClient.Builder http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT);
    if (trust != null) {
      http.sslContext(trust);
    }
    Outage outage = new Outage(target, patience);
    if (target.isWebSocket()) {
      new Relay(http.build(), this, outage, out).serve(in);
    } else {
      LineTransport transport = new LineTransport(in, out);
      try (Bridge bridge =
          new Bridge(new V1Client(http.build(), this, outage), transport.connection(), version)) {
        transport.listen();
      } finally {
        transport.closeOutput(EXIT_PATIENCE);
      }
    }
  }

  RpcException tokenRefused() {
    return new RpcException(
        RpcException.INTERNAL_ERROR,
        "The server at "
            + target
            + " refused the token. --token-file must name a copy of the server's token file");
  }
}
