package dev.midturn.remote;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Frames;
import dev.midturn.protocol.rpc.RpcException;
import java.io.IOException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the editor and the server have asked each other over one socket. */
final class Conversation {
  private static final Set<String> OPENERS =
      Set.of("session/new", "session/load", "session/resume");
  private static final Set<String> CLOSERS = Set.of("session/close", "session/delete");

  /** What the editor takes for granted, and the next socket must therefore be told. */
  static final class Memory {
    private final Set<SessionId> sessions = ConcurrentHashMap.newKeySet();
    private final AtomicLong lastId = new AtomicLong();
    private volatile @Nullable Envelope handshake;

    private JsonElement freshId() {
      return new JsonPrimitive("relay_" + lastId.incrementAndGet());
    }
  }

  private record Withdrawal(JsonElement requestId) {}

  private final Memory memory;
  private final Consumer<String> editor;
  private final FrameSocket socket;
  private final Set<SessionId> attached = ConcurrentHashMap.newKeySet();

  /** The relay's own requests, whose answers the editor must not see. */
  private final Set<JsonElement> own = ConcurrentHashMap.newKeySet();

  /**
   * The server's ids by those that the editor sees. Each socket counts from 1, so under the
   * server's own ids a late approval of an old question would answer a new one.
   */
  private final Map<JsonElement, JsonElement> questions = new ConcurrentHashMap<>();

  @GuardedBy("this")
  private final Map<JsonElement, Envelope> pending = new LinkedHashMap<>();

  Conversation(HttpClient http, RemoteAgent remote, Memory memory, Consumer<String> editor)
      throws IOException {
    this.memory = memory;
    this.editor = editor;
    this.socket = FrameSocket.open(http, remote, this::receive);
    socket.ended().thenRun(this::failPending);
    Envelope handshake = memory.handshake;
    if (handshake != null) {
      socket.send(handshake.withId(ownId()));
    }
  }

  boolean hasEnded() {
    return socket.ended().isDone();
  }

  void afterEnd(Runnable action) {
    socket.ended().thenRun(action);
  }

  /** False if the socket had ended, and nothing was sent. */
  boolean send(String frame, Envelope envelope) {
    JsonElement id = envelope.id();
    if (envelope.isResponse()) {
      JsonElement question = id == null ? null : questions.remove(id);
      if (question != null) {
        socket.send(envelope.withId(question));
      }
      return true;
    }
    synchronized (this) {
      if (hasEnded()) {
        return false;
      } else if (id != null && envelope.isRequest()) {
        pending.put(id, envelope);
      }
    }
    reattach(envelope);
    socket.send(frame);
    return true;
  }

  /** Gives quick requests until {@code deadline} to be answered, and hangs up. */
  void close(Instant deadline) {
    synchronized (this) {
      try {
        while (pending.values().stream().anyMatch(it -> !it.method().equals("session/prompt"))
            && Instant.now().isBefore(deadline)) {
          wait(Duration.between(Instant.now(), deadline).toMillis() + 1);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
    socket.drop();
  }

  /** An editor that does not load again can still prompt and cancel in the sessions it had. */
  private void reattach(Envelope call) {
    SessionId session = call.session();
    if (session != null
        && memory.sessions.contains(session)
        && attached.add(session)
        && !OPENERS.contains(call.method())) {
      socket.send(
          Frames.call(ownId(), "session/resume", new Sessions.Open(session, "/", List.of())));
    }
  }

  private JsonElement ownId() {
    JsonElement id = memory.freshId();
    own.add(id);
    return id;
  }

  private synchronized void receive(FrameSocket from, String frame) {
    Envelope envelope = Envelope.of(frame);
    JsonElement id = envelope.id();
    if (from.ended().isDone()) {
      return; // Its request has been failed already.
    }
    if (id == null) {
      editor.accept(frame);
    } else if (envelope.isRequest()) {
      JsonElement shown = memory.freshId();
      questions.put(shown, id);
      editor.accept(envelope.withId(shown));
    } else if (!own.remove(id)) {
      Envelope request = pending.remove(id);
      if (request != null && envelope.isSuccess()) {
        remember(request, envelope);
      }
      editor.accept(frame);
      notifyAll();
    }
  }

  private void remember(Envelope request, Envelope response) {
    SessionId session = request.session() == null ? response.session() : request.session();
    if (request.method().equals("initialize")) {
      memory.handshake = request;
    } else if (session != null && OPENERS.contains(request.method())) {
      attached.add(session);
      memory.sessions.add(session);
    } else if (session != null && CLOSERS.contains(request.method())) {
      memory.sessions.remove(session);
    }
  }

  private synchronized void failPending() {
    RpcException dropped =
        new RpcException(
            RpcException.INTERNAL_ERROR,
            "The connection to the server was lost, and this request may or may not have arrived. A running turn goes on while the server does; load the session to rejoin it");
    questions
        .keySet()
        .forEach(id -> editor.accept(Frames.call(null, "$/cancel_request", new Withdrawal(id))));
    questions.clear();
    pending.keySet().forEach(id -> editor.accept(Frames.failure(id, dropped)));
    pending.clear();
    notifyAll();
  }
}
