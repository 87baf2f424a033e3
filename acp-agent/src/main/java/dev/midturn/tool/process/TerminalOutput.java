package dev.midturn.tool.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.concurrent.Daemons;
import dev.midturn.tool.OutputLimit;
import java.io.IOException;
import java.io.InputStream;

/** The start and the end of an output of any length. One thread writes while another looks. */
public final class TerminalOutput {
  private static final int HEAD_BYTES = OutputLimit.CHARS / 3;
  private static final int TAIL_BYTES = OutputLimit.CHARS - HEAD_BYTES;

  /** The head, and then the tail. */
  @GuardedBy("this")
  private final byte[] kept = new byte[HEAD_BYTES + TAIL_BYTES];

  @GuardedBy("this")
  private long total;

  /** Takes all of {@code in} on a new thread, which is returned. */
  public Thread drain(InputStream in) {
    return Daemons.start("process-output", () -> takeAll(in));
  }

  synchronized long total() {
    return total;
  }

  public synchronized String text() {
    if (total <= kept.length) {
      return new String(kept, 0, (int) total, UTF_8);
    }
    return "%s\n[%s bytes left out]\n%s"
        .formatted(
            new String(kept, 0, HEAD_BYTES, UTF_8),
            total - kept.length,
            new String(kept, HEAD_BYTES, TAIL_BYTES, UTF_8));
  }

  private void takeAll(InputStream in) {
    try (in) {
      byte[] block = new byte[TAIL_BYTES / 2];
      for (int length = in.read(block); length >= 0; length = in.read(block)) {
        append(block, length);
      }
    } catch (IOException e) {
      // The pipe was closed under us, which also ends the output.
    }
  }

  private synchronized void append(byte[] block, int length) {
    int used = (int) Math.min(total, kept.length);
    int dropped = Math.max(0, used + length - kept.length);
    if (dropped > 0) {
      System.arraycopy(kept, HEAD_BYTES + dropped, kept, HEAD_BYTES, used - HEAD_BYTES - dropped);
    }
    System.arraycopy(block, 0, kept, used - dropped, length);
    total += length;
  }
}
