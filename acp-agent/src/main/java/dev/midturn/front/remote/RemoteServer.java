package dev.midturn.front.remote;

import dev.midturn.front.shared.Link;
import dev.midturn.front.shared.Token;
import dev.midturn.protocol.rpc.RpcException;
import java.time.Duration;
import okhttp3.Request;

/** A server, and how to reach it. */
public record RemoteServer(ServerAddress target, Token token, Timeouts timeouts) {
  /**
   * How long requests wait for a server that has gone silent.
   *
   * @param duringTurn over a WebSocket, while a prompt is open
   */
  public record Timeouts(Duration duringTurn, Duration otherwise) {}

  public static final Timeouts DEFAULT_TIMEOUTS = new Timeouts(Link.KEPT, Duration.ofSeconds(60));

  static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  /**
   * An editor allows 2 s to exit (S8). This much goes to requests, and as much to their answers.
   */
  public static final Duration EXIT_TIMEOUT = Duration.ofMillis(700);

  public RpcException tokenRefused() {
    return RpcException.internalError(
        "The server at "
            + target
            + " refused the token. --token-file must name a copy of the server's token file");
  }

  /** The request that opens its WebSocket. */
  public Request.Builder upgradeRequest() {
    return new Request.Builder()
        .url(target.toString())
        .header("Authorization", token.authorization());
  }
}
