package dev.midturn.protocol.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes lines in the order they are given, from a thread of its own, flushing once per batch.
 *
 * <p>The queue is bounded: while the reader stalls, senders wait, so memory does not grow. Once the
 * stream has failed or been closed, lines are dropped.
 */
public final class LineWriter implements Consumer<String> {
  private static final int CAPACITY_CHARS = 256 * 1024;

  private final OutputStream out;
  private final Thread thread = new Thread(this::drain, "line-writer");

  @GuardedBy("this")
  private List<String> queued = new ArrayList<>();

  @GuardedBy("this")
  private long queuedChars;

  @GuardedBy("this")
  private boolean closed;

  @GuardedBy("this")
  private @Nullable Thread reserved;

  @GuardedBy("this")
  private long reservedChars;

  public LineWriter(OutputStream out) {
    this.out = new BufferedOutputStream(out, 32 * 1024);
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * Gives the calling thread a queue's worth of room of its own, whatever other senders have
   * filled.
   */
  synchronized void reserveRoomForThisThread() {
    reserved = Thread.currentThread();
  }

  @Override
  public synchronized void accept(String line) {
    boolean own = Thread.currentThread().equals(reserved);
    boolean interrupted = false;
    while ((own ? reservedChars : queuedChars) > CAPACITY_CHARS && !closed) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true; // A line is never lost to an interrupt.
      }
    }
    if (!closed) {
      queued.add(line);
      queuedChars += line.length();
      reservedChars += own ? line.length() : 0;
      notifyAll();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Runs {@code sending}, which gives this one line, unless that would have to wait. */
  synchronized boolean ifRoom(Runnable sending) {
    boolean room = queuedChars <= CAPACITY_CHARS;
    if (room) {
      sending.run();
    }
    return room;
  }

  /** Writes what is queued and closes the stream, waiting no longer than {@code timeout}. */
  public void close(Duration timeout) {
    refuseMore();
    try {
      thread.join(Math.max(1, timeout.toMillis()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void drain() {
    try (out) {
      for (List<String> batch = take(); !batch.isEmpty(); batch = take()) {
        for (String line : batch) {
          out.write(line.getBytes(UTF_8));
          out.write('\n');
        }
        out.flush();
      }
    } catch (IOException | InterruptedException e) {
      refuseMore(); // The reader has gone, which the other direction reports as its end.
    }
  }

  private synchronized List<String> take() throws InterruptedException {
    while (queued.isEmpty() && !closed) {
      wait();
    }
    List<String> batch = queued;
    queued = new ArrayList<>();
    queuedChars = 0;
    reservedChars = 0;
    notifyAll();
    return batch;
  }

  private synchronized void refuseMore() {
    closed = true;
    notifyAll();
  }
}
