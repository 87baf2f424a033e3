package dev.midturn.port;

import static java.util.Objects.requireNonNull;

import dev.midturn.protocol.id.SessionId;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Records the files of one session's workspace, so that what the agent changed can be undone. */
public interface Checkpoints {
  /** Files cannot be recorded or restored. The message says why. */
  final class Unavailable extends Exception {
    public Unavailable(String message, @Nullable Throwable cause) {
      super(message, cause);
    }

    @Override
    public String getMessage() {
      return requireNonNull(super.getMessage());
    }
  }

  /** The snapshots on either side of some changes. */
  record Span(String before, String after) {}

  /**
   * What reversing did, with paths as the workspace has them.
   *
   * @param leftAlone files that somebody else has changed since, or that were not recorded
   * @param span the reversal itself, which can be reversed in turn
   */
  record Reversal(List<String> restored, List<String> removed, List<String> leftAlone, Span span) {}

  /** The checkpoints of all sessions. */
  interface Keeper {
    /** For sessions whose tools change no files. */
    Keeper NONE = new NoCheckpoints();

    /** Waits for nothing. */
    Checkpoints open(SessionId session, Path workspace);

    /** Removes whatever only this session needed. */
    void forget(SessionId session) throws Unavailable;
  }

  /** Records the files as they are now, and returns a name for that which outlives the process. */
  String snapshot(AbortSignal abort) throws Unavailable;

  /** Takes back the changes of {@code spans}, which are in the order in which they were made. */
  Reversal reverse(List<Span> spans) throws Unavailable;
}
