package dev.midturn.front.shared;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.concurrent.SerialQueues;
import dev.midturn.port.Excerpt;
import dev.midturn.protocol.rpc.FrameLimit;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Carries frames both ways, each once and in order, over one WebSocket after another.
 *
 * <p>A frame goes in numbered parts, {@code N+text} or for its last {@code N.text}. Each end says
 * {@code Na} when it has handed on N parts: first on a new socket, then every second, which also
 * shows that the socket lives. Parts are kept until they are acknowledged, and sent again on the
 * next socket. Only a small window may be unacknowledged, so a sender waits for a slow or absent
 * peer and memory does not grow.
 */
public final class Link implements AutoCloseable {
  /** Names the link in an upgrade request. The response repeats it. */
  public static final String HEADER = "Midturn-Link";

  /** In an upgrade request, says that the server has had this link before. */
  public static final String RESUMES_HEADER = "Midturn-Link-Resumes";

  /** The close status with which a server says that it no longer has the link. */
  public static final int GONE = 4410;

  /** The close status with which a client gives its link up. */
  public static final int DONE = 1000;

  /** How long a server keeps a link that has no socket. */
  public static final Duration KEPT = Duration.ofHours(1);

  public static final Duration HEARTBEAT = Duration.ofSeconds(1);

  private static final int SILENT_BEATS_OF_THE_DEAD = 4;
  private static final int PART_CHARS = 16 * 1024;
  private static final int WINDOW_CHARS = 1024 * 1024;
  private static final int WINDOW_PARTS = 512;
  private static final Pattern HEAD = Pattern.compile("(\\d{1,18})([+.a])");

  /** One WebSocket. Neither method may wait. */
  public interface Socket {
    void send(String message);

    void drop();
  }

  private final Consumer<String> frames;
  private final SerialQueues delivery = new SerialQueues("link");

  /** Keeps the parts of one frame together. */
  private final Object sending = new Object();

  /** Touched only by the delivering thread. */
  private final List<String> partial = new ArrayList<>();

  @GuardedBy("this")
  private final Deque<String> unacknowledged = new ArrayDeque<>();

  @GuardedBy("this")
  private long unacknowledgedChars;

  @GuardedBy("this")
  private long acknowledged;

  @GuardedBy("this")
  private long received;

  @GuardedBy("this")
  private long delivered;

  /** How many characters have been delivered since the last acknowledgement. */
  @GuardedBy("this")
  private long deliveredSinceAck;

  @GuardedBy("this")
  private @Nullable Socket socket;

  /** Whether the peer has said on this socket where it stands. */
  @GuardedBy("this")
  private boolean peerHasAcknowledged;

  @GuardedBy("this")
  private int silentBeats;

  @GuardedBy("this")
  private boolean closed;

  /** {@code frames} runs on a thread of the link's, and may wait. */
  public Link(Consumer<String> frames) {
    this.frames = frames;
  }

  /** Waits for room in the window, and returns the number of the frame's last part. */
  @CanIgnoreReturnValue
  public long send(String frame) {
    synchronized (sending) {
      long number = 0;
      for (int start = 0, end = -1; end < frame.length(); start = end) {
        end = Excerpt.boundary(frame, Math.min(frame.length(), start + PART_CHARS));
        number = sendPart((end == frame.length() ? "." : "+") + frame.substring(start, end));
      }
      return number;
    }
  }

  public synchronized boolean isAcknowledged(long part) {
    return part <= acknowledged;
  }

  /** Goes on over {@code next}, and drops the socket before it. */
  public void attach(Socket next) {
    Socket earlier;
    synchronized (this) {
      earlier = closed ? next : socket;
      if (!closed) {
        socket = next;
        peerHasAcknowledged = false;
        silentBeats = 0;
        acknowledge();
      }
    }
    if (earlier != null) {
      earlier.drop();
    }
  }

  /** Forgets a socket that has ended. False if the link had left it already. */
  @CanIgnoreReturnValue
  public synchronized boolean detach(Socket ended) {
    boolean current = ended.equals(socket);
    if (current) {
      socket = null;
      peerHasAcknowledged = false;
    }
    return current;
  }

  /** Takes a message of {@code from}. One that makes no sense ends that socket. */
  public void receive(Socket from, String message) {
    Matcher head = HEAD.matcher(message);
    if (!head.lookingAt()
        || message.length() - head.end() > PART_CHARS
        || !take(
            from,
            Long.parseLong(head.group(1)),
            head.group(2).charAt(0),
            message.substring(head.end()))) {
      from.drop();
    }
  }

  /**
   * To be called every {@link #HEARTBEAT}. A laptop that changes networks gets no error, only
   * silence.
   */
  public void beat() {
    Socket dead;
    synchronized (this) {
      dead = ++silentBeats > SILENT_BEATS_OF_THE_DEAD ? socket : null;
      acknowledge();
    }
    if (dead != null) {
      dead.drop();
    }
  }

  /** Waits until the frames that have arrived are handed on, or {@code timeout} has passed. */
  public void drain(Duration timeout) {
    delivery.drain(timeout);
  }

  /** Frames are dropped from now on. The socket is left to its owner. */
  @Override
  public synchronized void close() {
    closed = true;
    socket = null;
    unacknowledged.clear();
    delivery.close();
    notifyAll();
  }

  private synchronized long sendPart(String text) {
    try {
      while (!closed
          && (unacknowledgedChars > WINDOW_CHARS || unacknowledged.size() >= WINDOW_PARTS)) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread()
          .interrupt(); // The part is still sent, because leaving it out would break its frame.
    }
    long number = acknowledged + unacknowledged.size() + 1;
    if (!closed) {
      String part = number + text;
      unacknowledged.add(part);
      unacknowledgedChars += part.length();
      if (peerHasAcknowledged && socket != null) {
        socket.send(part);
      }
    }
    return number;
  }

  private synchronized boolean take(Socket from, long number, char kind, String text) {
    if (!from.equals(socket)) {
      return true;
    }
    silentBeats = 0;
    if (kind == 'a') {
      return takeAcknowledgement(from, number);
    }
    if (number == received + 1 && received - delivered <= WINDOW_PARTS) {
      received++;
      delivery.general().execute(() -> deliver(text, kind == '.'));
    }
    return number <= received; // An earlier number is a part that was sent again.
  }

  @GuardedBy("this")
  private boolean takeAcknowledgement(Socket from, long parts) {
    if (parts > acknowledged + unacknowledged.size()) {
      return false;
    }
    for (; acknowledged < parts; acknowledged++) {
      unacknowledgedChars -= unacknowledged.remove().length();
    }
    if (!peerHasAcknowledged) {
      peerHasAcknowledged = true;
      List.copyOf(unacknowledged).forEach(from::send);
    }
    notifyAll();
    return true;
  }

  private void deliver(String text, boolean last) {
    try {
      // A frame past the limit is cut off, and the receiver then refuses it as broken JSON.
      if (partial.size() <= FrameLimit.bytes() / (PART_CHARS - 1)) {
        partial.add(text);
      }
      if (last) {
        String frame = partial.size() == 1 ? text : String.join("", partial);
        partial.clear();
        frames.accept(frame);
      }
    } finally {
      delivered(text.length());
    }
  }

  private synchronized void delivered(int chars) {
    delivered++;
    deliveredSinceAck += Math.max(chars, WINDOW_CHARS / WINDOW_PARTS);
    if (deliveredSinceAck >= WINDOW_CHARS / 4) {
      acknowledge();
    }
  }

  @GuardedBy("this")
  private void acknowledge() {
    if (socket != null) {
      deliveredSinceAck = 0;
      socket.send(delivered + "a");
    }
  }
}
