package dev.midturn.front.remote.relay;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.gson.JsonElement;
import dev.midturn.concurrent.Daemons;
import dev.midturn.front.remote.RemoteServer;
import dev.midturn.front.shared.Link;
import dev.midturn.protocol.acp.JournalPosition;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Frames;
import dev.midturn.protocol.rpc.RpcException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * What the editor and the server have asked each other over one {@link Link}. It lasts through
 * cuts, until the server loses it or the relay gives up.
 */
final class LinkTraffic {

  private record Withdrawal(JsonElement requestId) {}

  private final String id = UUID.randomUUID().toString();
  private final EditorState state;
  private final Consumer<String> editor;
  private final Link link = new Link(this::receive);

  /** The relay's own requests, whose answers the editor must not see. */
  private final Set<JsonElement> own = ConcurrentHashMap.newKeySet();

  /**
   * The server's ids by those that the editor sees. Each link counts from 1, so under the server's
   * own ids a late approval of an old question would answer a new one.
   */
  private final Map<JsonElement, JsonElement> questions = new ConcurrentHashMap<>();

  private final Map<JsonElement, SessionId> resumes = new ConcurrentHashMap<>();

  /** For each session, the number of the link's part that carried its latest cancel. */
  private final Map<SessionId, Long> cancels = new ConcurrentHashMap<>();

  @GuardedBy("this")
  private final Map<JsonElement, Envelope> pending = new LinkedHashMap<>();

  /** The pending prompts that the next link is to send again, if the server loses this one. */
  @GuardedBy("this")
  private final Map<JsonElement, Envelope> repeatable = new LinkedHashMap<>();

  /** The pending prompts that an earlier link had sent. */
  @GuardedBy("this")
  private final Map<JsonElement, Envelope> inherited = new LinkedHashMap<>();

  /** The sessions whose resume has failed, and is about to be tried again. */
  private final Set<SessionId> unresumed = ConcurrentHashMap.newKeySet();

  @GuardedBy("this")
  private boolean ended;

  /** Held while a frame goes to the editor, so that none follows the failures of {@link #end}. */
  private final Object showing = new Object();

  @GuardedBy("showing")
  private final WholeEvents events = new WholeEvents();

  private boolean established;

  LinkTraffic(EditorState state, Consumer<String> editor) {
    this.state = state;
    this.editor = editor;
  }

  /** Puts the link on a new socket. Empty if the server no longer has it. One thread at a time. */
  Optional<LinkSocket> connect(OkHttpClient http, RemoteServer remote) throws IOException {
    LinkSocket socket = new LinkSocket(link, remote);
    if (!socket.open(http, id, established)) {
      return Optional.empty();
    }
    if (!established) {
      established = true;
      state.handshake().ifPresent(request -> link.send(request.withId(ownId())));
      state.sessions().forEach(this::resume);
    }
    return Optional.of(socket);
  }

  void beat() {
    link.beat();
  }

  synchronized boolean hasOpenPrompt() {
    return pending.values().stream().anyMatch(it -> it.method().equals(Envelope.PROMPT));
  }

  /**
   * Records a frame from the editor before it waits for a socket, so that a cancel takes effect at
   * once.
   */
  synchronized void noteFromEditor(Envelope frame) {
    repeatable.values().removeIf(frame::takesBack);
  }

  /** Sends a frame. Returns false, with nothing sent, if the link has ended. */
  boolean send(String frame, Envelope envelope) {
    JsonElement requestId = envelope.id();
    if (envelope.isResponse()) {
      JsonElement question = requestId == null ? null : questions.remove(requestId);
      if (question != null) {
        link.send(envelope.withId(question));
      }
      return true;
    }
    synchronized (this) {
      if (ended) {
        return false;
      } else if (requestId != null && envelope.isRequest()) {
        pending.put(requestId, envelope);
        if (state.isRepeatable(envelope)) {
          repeatable.put(requestId, envelope);
        }
      }
    }
    if (envelope.isCancel()) {
      cancel(requireNonNull(envelope.session()), frame);
    } else {
      link.send(frame);
    }
    return true;
  }

  /** Gives quick requests until {@code deadline} to be answered. */
  synchronized void awaitAnswers(Instant deadline) throws InterruptedException {
    while (pending.values().stream().anyMatch(it -> !it.method().equals(Envelope.PROMPT))
        && Instant.now().isBefore(deadline)) {
      wait(Duration.between(Instant.now(), deadline).toMillis() + 1);
    }
  }

  /**
   * Hands the prompts that are safe to repeat to {@code next}, which has not connected yet. Failing
   * them would be wrong: in version 2 an error means that a prompt is not in the conversation, and
   * it may be.
   */
  void handOverTo(LinkTraffic next) {
    link.drain(Link.HEARTBEAT);
    Map<JsonElement, Envelope> prompts;
    synchronized (this) {
      ended = true;
      prompts = new LinkedHashMap<>(repeatable);
      pending.keySet().removeAll(prompts.keySet());
    }
    synchronized (next) {
      next.pending.putAll(prompts);
      next.repeatable.putAll(prompts);
      next.inherited.putAll(prompts);
    }
  }

  /** Withdraws its questions and fails its requests. */
  void end(RpcException failure) {
    link.drain(Link.HEARTBEAT);
    synchronized (showing) {
      List<JsonElement> unanswered;
      synchronized (this) {
        ended = true;
        unanswered = List.copyOf(pending.keySet());
        pending.clear();
      }
      link.close();
      cancels.forEach(
          (session, part) -> {
            if (!link.isAcknowledged(part)) {
              state.cancelLater(session);
            }
          });
      questions.keySet().forEach(this::withdraw);
      questions.clear();
      unanswered.forEach(request -> editor.accept(Frames.failure(request, failure)));
    }
  }

  private void resume(SessionId session) {
    if (hasEnded() || !state.sessions().contains(session)) {
      return;
    }
    JsonElement request = ownId();
    resumes.put(request, session);
    unresumed.remove(session);
    link.send(state.resume(request, session));
    repeatPrompts(session);
    if (state.takeCancel(session)) {
      cancel(session, Frames.call(null, Envelope.CANCEL, new SessionRef(session)));
    }
  }

  /** Sends the inherited prompts again, but fails any that the editor has withdrawn meanwhile. */
  private void repeatPrompts(SessionId session) {
    List<Envelope> prompts;
    Set<JsonElement> wanted;
    synchronized (this) {
      prompts = inherited.values().stream().filter(it -> session.equals(it.session())).toList();
      wanted = Set.copyOf(repeatable.keySet());
    }
    for (Envelope prompt : prompts) {
      if (wanted.contains(prompt.id())) {
        link.send(prompt.frame());
      } else {
        receive(
            Frames.failure(
                prompt.id(),
                RpcException.internalError(
                    "The server has restarted, so this prompt may or may not have arrived")));
      }
    }
  }

  /** Whether {@code response} only says that a repeated prompt came before its session. */
  private synchronized boolean isPremature(JsonElement requestId, Envelope response) {
    Envelope prompt = inherited.get(requestId);
    return prompt != null && response.isNotFound() && unresumed.contains(prompt.session());
  }

  /**
   * Repeats a resume that has failed. The editor did not send it, so it would never learn that its
   * session is gone.
   */
  private void retryIfFailed(@Nullable SessionId resumed, Envelope response) {
    if (resumed != null && !response.isSuccess() && !response.isNotFound()) {
      unresumed.add(resumed);
      Daemons.after(Link.HEARTBEAT, () -> resume(resumed));
    }
  }

  private void withdraw(JsonElement shown) {
    editor.accept(Frames.call(null, Envelope.WITHDRAWAL, new Withdrawal(shown)));
  }

  private void cancel(SessionId session, String frame) {
    cancels.put(session, Long.MAX_VALUE);
    cancels.put(session, link.send(frame));
  }

  private JsonElement ownId() {
    JsonElement fresh = state.freshId();
    own.add(fresh);
    return fresh;
  }

  private void receive(String frame) {
    Envelope envelope = Envelope.of(frame);
    JsonElement frameId = envelope.id();
    synchronized (showing) {
      if (hasEnded()) {
        return;
      }
      JsonElement withdrawn = envelope.withdrawn();
      if (withdrawn != null) {
        questions.forEach(
            (shown, asked) -> {
              if (asked.equals(withdrawn)) {
                withdraw(shown);
              }
            });
      } else if (frameId == null) {
        show(events.after(frame, envelope), envelope);
      } else if (envelope.isRequest()) {
        JsonElement shown = state.freshId();
        questions.put(shown, frameId);
        editor.accept(envelope.withId(shown));
      } else if (own.remove(frameId)) {
        retryIfFailed(resumes.remove(frameId), envelope);
      } else if (!isPremature(frameId, envelope)) {
        answered(frameId, envelope);
        editor.accept(frame);
        synchronized (this) {
          notifyAll();
        }
      }
    }
  }

  private void show(List<String> frames, Envelope last) {
    if (!frames.isEmpty()) {
      state.shown(last);
    }
    if (!last.method().equals(JournalPosition.Listener.METHOD)) {
      frames.forEach(editor);
    }
  }

  private synchronized boolean hasEnded() {
    return ended;
  }

  private synchronized void answered(JsonElement requestId, Envelope response) {
    repeatable.remove(requestId);
    inherited.remove(requestId);
    Envelope request = pending.remove(requestId);
    if (request != null && response.isSuccess()) {
      state.succeeded(request, response);
    }
  }
}
