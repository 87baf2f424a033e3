package dev.midturn.front.headless;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.concurrent.Daemons;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Timing;
import dev.midturn.protocol.rpc.FrameLimit;
import dev.midturn.session.Session;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * What is piped into a run. A script may leave stdin open and never write to it, so a run waits
 * only while text keeps coming, and what comes later reaches the model as a steer.
 */
public final class PipedInput {
  private static final Duration MAX_SILENCE = Duration.ofSeconds(2);

  @GuardedBy("this")
  private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();

  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private volatile long lastRead = System.nanoTime();

  private PipedInput() {}

  /** Starts to read. */
  public static PipedInput from(InputStream in) {
    PipedInput input = new PipedInput();
    Daemons.start("stdin", () -> input.read(in));
    return input;
  }

  /** Waits for the end of the input, however long that takes. */
  public void awaitEnd() {
    ended.exceptionally(failure -> null).join();
  }

  /** Waits for the end of the input, or until it has been silent for a while. */
  public void awaitEndOrSilence() {
    for (long left = MAX_SILENCE.toNanos();
        left > 0 && !ended.isDone();
        left = lastRead + MAX_SILENCE.toNanos() - System.nanoTime()) {
      ended
          .exceptionally(failure -> null)
          .completeOnTimeout(null, left, TimeUnit.NANOSECONDS)
          .join();
    }
  }

  public boolean hasEnded() {
    return ended.isDone();
  }

  /**
   * The whole lines so far, or all of the text once it has ended. It throws if reading has failed.
   */
  public synchronized String take() throws IOException {
    boolean whole = ended.isDone();
    if (ended.isCompletedExceptionally()) {
      throw new IOException(ended.handle((none, failure) -> failure.getMessage()).join());
    }
    byte[] bytes = unsent.toByteArray();
    int end = bytes.length;
    while (!whole && end > 0 && bytes[end - 1] != '\n') {
      end--;
    }
    unsent.reset();
    unsent.write(bytes, end, bytes.length - end);
    return new String(bytes, 0, end, UTF_8);
  }

  /** Sends the rest to the open turn once the input has ended. */
  void steerWhenEnded(Session session) {
    ended.thenRun(() -> steer(session));
  }

  /** Whether text has come that the model has not been given. */
  synchronized boolean hasUnsent() {
    return ended.isCompletedExceptionally() || !unsent.toString(UTF_8).isBlank();
  }

  private synchronized void steer(Session session) {
    try {
      if (hasUnsent()) {
        var unused =
            session.submit(
                Submission.steer("The piped input goes on:\n\n" + unsent.toString(UTF_8))
                    .withTiming(Timing.NOW));
        unsent.reset();
      }
    } catch (Refusal tooLate) {
      // It stays unsent, which fails the run.
    }
  }

  private void read(InputStream in) {
    byte[] buffer = new byte[64 * 1024];
    long total = 0;
    try {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        total += count;
        if (total > FrameLimit.bytes()) {
          throw new IOException("The text on stdin is over " + FrameLimit.describe());
        }
        synchronized (this) {
          unsent.write(buffer, 0, count);
        }
        lastRead = System.nanoTime();
      }
      ended.complete(null);
    } catch (IOException e) {
      ended.completeExceptionally(e);
    }
  }
}
