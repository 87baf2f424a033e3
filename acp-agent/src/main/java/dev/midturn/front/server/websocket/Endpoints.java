package dev.midturn.front.server.websocket;

import dev.midturn.front.acp.AcpEndpoint;
import dev.midturn.protocol.rpc.Connection;

/** Gives each connection its ACP endpoint. */
interface Endpoints {
  AcpEndpoint serve(Connection connection, boolean keepsPosition);

  /**
   * Runs {@code first}, handles what the client has already sent, and then closes the endpoint. So
   * a prompt with a hang-up right behind it still runs.
   */
  void retire(AcpEndpoint endpoint, Runnable first);
}
