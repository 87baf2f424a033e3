package dev.midturn.front.remote.zcoder;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.midturn.concurrent.SerialQueues;
import dev.midturn.front.remote.RemoteServer;
import dev.midturn.front.remote.RetryPolicy;
import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.port.Version;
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
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;

/** ACP's methods in terms of protocol 1. It offers only what the server's hello allows. */
public final class Bridge implements AutoCloseable {
  private final ZcoderClient server;
  private final Connection connection;
  private final Client editor;

  private final SerialQueues requests = new SerialQueues("bridge");
  private final Executor general = requests.general();

  /** There is one slot for each session, or one for all if the server runs one turn at a time. */
  private final Map<Object, TurnSlot> slots = new ConcurrentHashMap<>();

  public Bridge(ZcoderClient server, Connection connection) {
    this.server = server;
    this.connection = connection;
    this.editor = connection.peer(Client.class);

    connection.requireFirst("initialize");
    connection.serve(this);
  }

  /** Waits for the server on the reading thread, because hello decides which methods exist. */
  @JsonRequest("initialize")
  public CompletableFuture<Initialize.Response> initialize(Initialize.Request request) {
    Zcoder.Hello hello;
    try {
      hello = server.greet();
    } catch (ZcoderClient.Refused | RetryPolicy.GaveUp e) {
      throw RpcException.internalError("No hello from the server: " + e.getMessage());
    }
    if (hello.protocol() != Zcoder.PROTOCOL) {
      throw RpcException.internalError(
          "The server speaks protocol " + hello.protocol() + ", and this bridge speaks 1");
    }

    if (hello.hasQueue()) {
      connection.serve(new QueueMethods(server, this::slot));
    }
    if (hello.hasSessions()) {
      connection.serve(new StoredSessionMethods(server, general, this::slot));
    }
    return completedFuture(
        new Initialize.Response(
            Initialize.PROTOCOL_VERSION,
            new AgentCapabilities(
                hello.hasSessions(),
                null,
                null,
                hello.hasSessions()
                    ? new AgentCapabilities.SessionMethods(
                        new Empty(), null, null, null, null, null, null)
                    : null,
                null,
                hello.hasQueue()
                    ? new AgentCapabilities.Meta(
                        true, null, new AgentCapabilities.Midturn(1, List.of("session/interrupt")))
                    : null),
            List.of(),
            new Initialize.Implementation("midturn", Version.current()),
            null));
  }

  @JsonRequest("session/new")
  public CompletableFuture<Sessions.Created> newSession(Sessions.New request) {
    Zcoder.Hello hello = server.hello();
    // Creating a session also selects it. On an unscoped server that must not happen between
    // another session's select and its prompt.
    Executor queue = hello.isScoped() ? general : slot(new SessionId("")).queue();
    return MethodFamily.STANDARD.answer(
        queue,
        "No session was opened.",
        reply -> {
          SessionId id =
              hello.hasSessions()
                  ? server
                      .post(
                          Zcoder.SessionName.class,
                          hello.isScoped() ? "session/new?select=false" : "session/new",
                          new Empty())
                      .id()
                  : new SessionId(Instant.now().getEpochSecond() + "_1");
          reply.complete(new Sessions.Created(id, null));
          slot(id).updates(id).announceCommands(hello);
        });
  }

  @JsonRequest("session/prompt")
  public CompletableFuture<Prompt.Response> prompt(Prompt.Request request) {
    return slot(request.sessionId()).prompt(request.sessionId(), text(request.prompt()));
  }

  @JsonNotification("session/cancel")
  public void cancel(SessionRef notification) {
    slot(notification.sessionId()).cancel(notification.sessionId());
  }

  @Override
  public void close() {
    requests.drain(RemoteServer.EXIT_TIMEOUT);
    requests.close();
    slots.values().forEach(TurnSlot::close);
    connection.close();
  }

  private TurnSlot slot(SessionId session) {
    return slots.computeIfAbsent(
        server.hello().isScoped() ? session : this,
        key -> new TurnSlot(server, editor, requests.of(key)));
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
