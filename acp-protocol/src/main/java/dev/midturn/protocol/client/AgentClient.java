package dev.midturn.protocol.client;

import dev.midturn.protocol.acp.Agent;
import dev.midturn.protocol.acp.AgentCapabilities;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.ClientCapabilities;
import dev.midturn.protocol.acp.ClientFiles;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.LineTransport;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.protocol.v2.AgentV2;
import dev.midturn.protocol.v2.ClientV2;
import dev.midturn.protocol.v2.InitializeV2;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The client's end of a connection to an agent. */
public final class AgentClient implements AutoCloseable {
  private static final Duration STEER_TIMEOUT = Duration.ofSeconds(10);

  private final LineTransport transport;
  private final Agent agent;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile @Nullable Handshake handshake;

  /** What the agent advertises, in the terms of version 1, and the steering that goes by it. */
  private record Handshake(Initialize.Response offer, Steering steering) {}

  /**
   * Connects to the agent behind two streams, such as those of its process.
   *
   * @param client receives updates, on the reading thread; it may also implement {@link
   *     ClientFiles} and {@link MidturnInput.Listener}
   */
  public static AgentClient connect(InputStream fromAgent, OutputStream toAgent, Client client) {
    return start(fromAgent, toAgent, client);
  }

  /**
   * As {@link #connect}, for version 2 of ACP: go on with {@link #initializeV2} and {@link
   * #agentV2}. {@code client} may also implement {@link MidturnInput.Listener}.
   */
  public static AgentClient connectV2(
      InputStream fromAgent, OutputStream toAgent, ClientV2 client) {
    return start(fromAgent, toAgent, client);
  }

  private static AgentClient start(InputStream fromAgent, OutputStream toAgent, Object client) {
    AgentClient connected = new AgentClient(new LineTransport(fromAgent, toAgent), client);
    Thread reader = new Thread(connected::listen, "agent-reader");
    reader.setDaemon(true);
    reader.start();
    return connected;
  }

  private AgentClient(LineTransport transport, Object client) {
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
              remember(response);
              return response;
            });
  }

  /** As {@link #initialize}. It fails with -32022 if the agent speaks only version 1. */
  public CompletableFuture<InitializeV2.Response> initializeV2(
      InitializeV2.ClientOffer capabilities, InitializeV2.Info self) {
    return agentV2()
        .initialize(new InitializeV2.Request(InitializeV2.PROTOCOL_VERSION, self, capabilities))
        .thenApply(
            response -> {
              if (response.protocolVersion() != InitializeV2.PROTOCOL_VERSION) {
                throw new RpcException(
                    RpcException.UNSUPPORTED_VERSION,
                    "The agent speaks version " + response.protocolVersion() + " of ACP, not 2");
              }
              AgentCapabilities.Meta dialects =
                  response.capabilities() == null ? null : response.capabilities().meta();
              remember(
                  new Initialize.Response(
                      response.protocolVersion(),
                      new AgentCapabilities(null, null, null, null, null, dialects),
                      null,
                      null,
                      response.meta()));
              return response;
            });
  }

  /** The standard methods of version 2. */
  public AgentV2 agentV2() {
    return extension(AgentV2.class);
  }

  /** The standard methods of version 1. */
  public Agent agent() {
    return agent;
  }

  /** The methods of an extension, such as {@link MidturnInput}. */
  public <T> T extension(Class<T> api) {
    return transport.connection().peer(api);
  }

  /** The dialect that {@link #steer} uses; empty if the agent takes no input while it works. */
  public Optional<Dialect> dialect() {
    return Dialect.bestOf(handshake().offer());
  }

  /** Whether the agent advertises a {@code _midturn/} method, such as "input/clear". */
  public boolean serves(String midturnMethod) {
    return Dialect.serves(handshake().offer(), midturnMethod);
  }

  /** Short for {@code steer(Steer.of(session, text))}. */
  public CompletableFuture<Steered> steer(SessionId session, String text) {
    return steer(Steer.of(session, text));
  }

  /**
   * Adds a message to the running turn, in the best dialect that the agent advertises. A request
   * that goes unanswered is repeated under the same id and for the same turn. Only {@link
   * Dialect#PROMPT} can start a turn with it. The future never fails.
   */
  public CompletableFuture<Steered> steer(Steer steer) {
    return handshake().steering().steer(steer);
  }

  /**
   * Sends a message whether or not a turn is running, as a prompt of version 2 with its id as the
   * key. It is accepted when it is in the conversation, and the future never fails.
   */
  public CompletableFuture<Steered> send(Steer message) {
    if (handshake().offer().protocolVersion() < InitializeV2.PROTOCOL_VERSION) {
      throw new IllegalStateException(
          "send needs version 2 of ACP; use connectV2 and initializeV2");
    }
    return handshake().steering().send(message);
  }

  /** What waits in a session. It needs {@link Dialect#MIDTURN}. */
  public SessionQueue queue(SessionId session) {
    return new SessionQueue(extension(MidturnInput.class), session, STEER_TIMEOUT);
  }

  /**
   * Takes an idle session and its files back to before the user's last message, and returns that.
   */
  public CompletableFuture<MidturnInput.Rewound> undo(SessionId session) {
    return extension(MidturnInput.class).rewind(new MidturnInput.Rewind(session, null, true));
  }

  /**
   * As {@link #undo}, to before {@code message}; the files stay as they are unless {@code files}.
   */
  public CompletableFuture<MidturnInput.Rewound> rewind(
      SessionId session, MessageId message, boolean files) {
    return extension(MidturnInput.class).rewind(new MidturnInput.Rewind(session, message, files));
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

  private void remember(Initialize.Response offer) {
    handshake =
        new Handshake(
            offer,
            new Steering(
                transport.connection(), Dialect.bestOf(offer).orElse(null), STEER_TIMEOUT));
  }

  private Handshake handshake() {
    Handshake response = handshake;
    if (response == null) {
      throw new IllegalStateException("Wait for AgentClient.initialize first");
    }
    return response;
  }

  private void listen() {
    try {
      transport.listen();
    } catch (IOException e) {
      // A broken stream is the end of the connection, which fails every open request.
    } finally {
      ended.complete(
          null); // This completes first, so that whoever hears of a failed request can tell why.
      transport.connection().close();
    }
  }
}
