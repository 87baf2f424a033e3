package dev.midturn.remote;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.midturn.protocol.acp.AgentCapabilities;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.protocol.rpc.Empty;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.wire.V1;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;

/** ACP's methods in terms of protocol 1. It offers only what the server's hello allows. */
final class Bridge implements AutoCloseable {
  private final V1Client server;
  private final Connection connection;
  private final Client editor;
  private final String version;
  private final Lane general = new Lane();

  /** One for each session, or one for all if the server runs one turn at a time. */
  private final Map<Object, Seat> seats = new ConcurrentHashMap<>();

  private final CompletableFuture<V1.Hello> greeted = new CompletableFuture<>();

  Bridge(V1Client server, Connection connection, String version) {
    this.server = server;
    this.connection = connection;
    this.editor = connection.peer(Client.class);
    this.version = version;
    connection.requireFirst("initialize");
    connection.serve(this);
  }

  /** Waits for the server on the reading thread, because hello decides which methods exist. */
  @JsonRequest("initialize")
  public CompletableFuture<Initialize.Response> initialize(Initialize.Request request) {
    V1.Hello hello;
    try {
      hello = server.get(V1.Hello.class, "hello");
    } catch (V1Client.Refused | Outage.GaveUp e) {
      throw new RpcException(
          RpcException.INTERNAL_ERROR, "No hello from the server: " + e.getMessage());
    }
    if (hello.protocol() != V1.PROTOCOL) {
      throw new RpcException(
          RpcException.INTERNAL_ERROR,
          "The server speaks protocol " + hello.protocol() + ", and this bridge speaks 1");
    }
    greeted.complete(hello);
    if (hello.hasQueue()) {
      connection.serve(new QueueMethods(server, this::seat));
    }
    if (hello.hasSessions()) {
      connection.serve(new StoredSessionMethods(server, hello, general, this::seat));
    }
    return completedFuture(
        new Initialize.Response(
            Initialize.PROTOCOL_VERSION,
            new AgentCapabilities(
                hello.hasSessions(),
                null,
                null,
                hello.hasSessions()
                    ? new AgentCapabilities.SessionMethods(new Empty(), null, null, null)
                    : null,
                hello.hasQueue()
                    ? new AgentCapabilities.Meta(
                        true, null, new AgentCapabilities.Midturn(1, List.of("session/interrupt")))
                    : null),
            List.of(),
            new Initialize.Implementation("midturn", version),
            null));
  }

  @JsonRequest("session/new")
  public CompletableFuture<Sessions.Created> newSession(Sessions.New request) {
    V1.Hello hello = greeted.join();
    // Creating selects, so on an unscoped server it must not come between a select and its prompt.
    Executor lane = hello.isScoped() ? general : seat(new SessionId("")).lane();
    return Methods.STANDARD.answer(
        lane,
        "No session was opened.",
        reply -> {
          SessionId id =
              hello.hasSessions()
                  ? server
                      .post(
                          V1.SessionName.class,
                          hello.isScoped() ? "session/new?select=false" : "session/new",
                          new Empty())
                      .id()
                  : new SessionId(Instant.now().getEpochSecond() + "_1");
          reply.complete(new Sessions.Created(id, null));
          seat(id).updates(id).announceCommands(hello);
        });
  }

  @JsonRequest("session/prompt")
  public CompletableFuture<Prompt.Response> prompt(Prompt.Request request) {
    return seat(request.sessionId()).prompt(request.sessionId(), text(request.prompt()));
  }

  @JsonNotification("session/cancel")
  public void cancel(SessionRef notification) {
    seat(notification.sessionId()).cancel(notification.sessionId());
  }

  @Override
  public void close() {
    Instant deadline = Instant.now().plus(RemoteAgent.EXIT_PATIENCE);
    general.close(deadline);
    seats.values().forEach(seat -> seat.close(deadline));
    connection.close();
  }

  private Seat seat(SessionId session) {
    V1.Hello hello = greeted.join();
    return seats.computeIfAbsent(
        hello.isScoped() ? session : this, key -> new Seat(server, hello, editor));
  }

  private static String text(List<ContentBlock> prompt) {
    if (!prompt.stream()
        .allMatch(
            it -> it instanceof ContentBlock.Text || it instanceof ContentBlock.ResourceLink)) {
      throw RpcException.invalidParams(
          "Protocol 1 carries only text and resource links; connect with ws:// to send more");
    }
    String text = ContentBlock.display(prompt);
    // Only a message of one block can be a command (D5), and joining must not make it one.
    return prompt.size() > 1 && (text.startsWith("!") || text.startsWith("/")) ? " " + text : text;
  }
}
