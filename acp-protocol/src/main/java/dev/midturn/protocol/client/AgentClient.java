package dev.midturn.protocol.client;

import dev.midturn.protocol.acp.Agent;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.protocol.rpc.LineTransport;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;

/** The client's end of a connection to an agent. */
public final class AgentClient implements AutoCloseable {
  private final LineTransport transport;
  private final Agent agent;

  /**
   * Connects to the agent behind two streams, such as those of its process.
   *
   * @param client receives updates, on the reading thread; it may also implement {@link
   *     ClientFiles} and {@link MidturnInput.Listener}
   */
  public static AgentClient connect(InputStream fromAgent, OutputStream toAgent, Client client) {
    AgentClient connected = new AgentClient(new LineTransport(fromAgent, toAgent), client);
    Thread reader = new Thread(connected::listen, "agent-reader");
    reader.setDaemon(true);
    reader.start();
    return connected;
  }

  private AgentClient(LineTransport transport, Client client) {
    this.transport = transport;
    this.agent = transport.connection().peer(Agent.class);
    transport.connection().serve(client);
  }

  /** The standard ACP methods. */
  public Agent agent() {
    return agent;
  }

  /** The methods of an extension, such as {@link MidturnInput}. */
  public <T> T extension(Class<T> api) {
    return transport.connection().peer(api);
  }

  /** Ends the agent's input, which tells it to stop. */
  @Override
  public void close() {
    transport.closeOutput(Duration.ofSeconds(2));
  }

  private void listen() {
    try (Connection connection = transport.connection()) {
      transport.listen();
    } catch (IOException e) {
      // A broken stream is the end of the connection, which fails every open request.
    }
  }
}
