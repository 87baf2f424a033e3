package dev.midturn.protocol.client;

import dev.midturn.protocol.acp.Agent;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.ClientCapabilities;
import dev.midturn.protocol.acp.ClientFiles;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.protocol.rpc.LineTransport;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The client's end of a connection to an agent. */
public final class AgentClient implements AutoCloseable {
  private static final Duration STEER_PATIENCE = Duration.ofSeconds(10);

  private final LineTransport transport;
  private final Agent agent;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile Initialize.@Nullable Response handshake;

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

  /** Shakes hands and remembers what the agent advertises, which {@link #steer} goes by. */
  public CompletableFuture<Initialize.Response> initialize(
      ClientCapabilities capabilities, Initialize.Implementation self) {
    return agent
        .initialize(new Initialize.Request(Initialize.PROTOCOL_VERSION, capabilities, self))
        .thenApply(
            response -> {
              handshake = response;
              return response;
            });
  }

  /** The standard ACP methods. */
  public Agent agent() {
    return agent;
  }

  /** The methods of an extension, such as {@link MidturnInput}. */
  public <T> T extension(Class<T> api) {
    return transport.connection().peer(api);
  }

  /** The dialect that {@link #steer} uses; empty if the agent takes no input while it works. */
  public Optional<Dialect> dialect() {
    return Dialect.bestOf(handshake());
  }

  /** Whether the agent advertises a {@code _midturn/} method, such as "input/clear". */
  public boolean serves(String midturnMethod) {
    return Dialect.serves(handshake(), midturnMethod);
  }

  /** Short for {@code steer(Steer.of(session, text))}. */
  public CompletableFuture<Steered> steer(SessionId session, String text) {
    return steer(Steer.of(session, text));
  }

  /**
   * Adds a message to the running turn, in the best dialect that the agent advertises. A request
   * that goes unanswered is repeated under the same id and for the same turn. It is never sent as a
   * prompt instead, and the future never fails.
   */
  public CompletableFuture<Steered> steer(Steer steer) {
    return new Steering(transport.connection(), dialect().orElse(null), STEER_PATIENCE)
        .steer(steer);
  }

  /** Completes when the agent's output has ended. */
  public CompletableFuture<Void> ended() {
    return ended.copy();
  }

  /** Ends the agent's input, which tells it to stop. */
  @Override
  public void close() {
    transport.closeOutput(Duration.ofSeconds(2));
  }

  private Initialize.Response handshake() {
    Initialize.Response response = handshake;
    if (response == null) {
      throw new IllegalStateException("Wait for AgentClient.initialize first");
    }
    return response;
  }

  private void listen() {
    try (Connection connection = transport.connection()) {
      transport.listen();
    } catch (IOException e) {
      // A broken stream is the end of the connection, which fails every open request.
    } finally {
      ended.complete(null);
    }
  }
}
