package dev.midturn.protocol.rpc;

import com.google.gson.JsonElement;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.eclipse.lsp4j.jsonrpc.RemoteEndpoint;
import org.jspecify.annotations.Nullable;

/**
 * One end of a JSON-RPC conversation on lsp4j, over any transport that carries whole frames. Both
 * sides declare their methods with {@code @JsonRequest} and {@code @JsonNotification}. Each method
 * takes one record, and a request returns a {@code CompletableFuture} of one.
 *
 * <p>One thread at a time calls {@link #receive}, and handlers run on it, so they must not wait;
 * slow work goes into a {@link Reply}. Any thread may send. No frame, however bad, ends the
 * connection.
 */
public final class Connection implements AutoCloseable {
  static final String CANCEL_REQUEST = "$/cancel_request";

  private final Consumer<String> frames;
  private final Predicate<Runnable> ifRoom;
  private final LocalEndpoint local = new LocalEndpoint();
  private final RemoteEndpoint remote;
  private final PeerProxies proxies;

  /** Creates a connection that hands each outgoing frame to {@code frames}. */
  public Connection(Consumer<String> frames) {
    this(frames, CANCEL_REQUEST);
  }

  /** For a protocol whose notification that cancels a {@code requestId} has another name. */
  public Connection(Consumer<String> frames, String cancelMethod) {
    this(frames, cancelMethod, sending -> false);
  }

  Connection(Consumer<String> frames, String cancelMethod, Predicate<Runnable> ifRoom) {
    this.ifRoom = ifRoom;
    this.frames = frames;
    this.remote = new AcpRemoteEndpoint(frames, local, cancelMethod);
    this.proxies = new PeerProxies(remote);
  }

  /** Serves the annotated methods of {@code service}. */
  public void serve(Object service) {
    local.add(service);
  }

  /** Stops serving the methods of {@code service}. */
  public void retire(Object service) {
    local.remove(service);
  }

  /**
   * As {@link #requireFirst(String)}, and shows {@code negotiator} the parameters of each such
   * request before it is dispatched, so that it can choose what is served.
   */
  public void requireFirst(String method, Consumer<@Nullable JsonElement> negotiator) {
    local.requireFirst(method, negotiator);
  }

  /** Refuses every other call until a request for {@code method} has been accepted. */
  public void requireFirst(String method) {
    requireFirst(method, params -> {});
  }

  /**
   * The peer as an annotated interface. Its futures fail with {@link RpcException} or {@link
   * ConnectionClosedException}; cancelling one sends {@code $/cancel_request}.
   */
  public <T> T peer(Class<T> api) {
    return proxies.create(api);
  }

  /**
   * Runs {@code sending}, which sends one frame, if that is sure not to wait for the peer. False if
   * it was not run.
   */
  public boolean sendIfRoom(Runnable sending) {
    return ifRoom.test(sending);
  }

  public void receive(String frame) {
    try {
      remote.consume(Frames.decode(frame));
    } catch (Frames.MalformedException e) {
      frames.accept(e.response());
    }
  }

  /** Fails the requests that the peer has not answered, and any later ones. */
  @Override
  public void close() {
    proxies.close();
  }
}
