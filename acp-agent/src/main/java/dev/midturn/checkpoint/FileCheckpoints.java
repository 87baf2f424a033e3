package dev.midturn.checkpoint;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.checkpoint.archive.Archive;
import dev.midturn.checkpoint.archive.Archives;
import dev.midturn.checkpoint.archive.Housekeeping;
import dev.midturn.checkpoint.archive.Limits;
import dev.midturn.checkpoint.record.Recorder;
import dev.midturn.checkpoint.record.Roots;
import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.undo.Undoer;
import dev.midturn.concurrent.Daemons;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Checkpoints.Gaps;
import dev.midturn.port.Checkpoints.Recorded;
import dev.midturn.port.Checkpoints.Reversal;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOSupplier;

/**
 * Keeps checkpoints in files beside the store.
 *
 * <p>A {@link Recorder} compares the workspace before and after each call that may change it, and
 * stores the changes in the workspace's {@link Archive}, each marked with whether it is certainly
 * the agent's. An {@link Undoer} takes back those that are, as far as the files still are as the
 * agent left them. Git's folder is recorded like any other, which is how a commit or a deleted
 * branch is taken back.
 */
public final class FileCheckpoints implements Checkpoints.Keeper {
  private final Archives archives;
  private final Limits limits;
  private final String searchPath;
  private final Housekeeping housekeeping;
  private final Executor background;
  private final Consumer<Path> beforeChange;

  public FileCheckpoints(Path storeFolder, Map<String, String> env) {
    this(storeFolder, env, Limits.DEFAULT, Clock.systemUTC(), Daemons.serial("tidy"), path -> {});
  }

  /** For tests, which stop an undo at a chosen point by throwing from {@code beforeChange}. */
  FileCheckpoints(
      Path storeFolder,
      Map<String, String> env,
      Limits limits,
      Clock clock,
      Executor background,
      Consumer<Path> beforeChange) {
    this.limits = limits;
    this.background = background;
    this.beforeChange = beforeChange;
    archives = new Archives(storeFolder);
    searchPath = env.getOrDefault("PATH", "");
    housekeeping = new Housekeeping(archives, limits, clock, searchPath);
  }

  @Override
  public Checkpoints open(SessionId session, Path workspace, List<Path> additionalRoots) {
    return new OfSession(session, new Roots(workspace, additionalRoots));
  }

  @Override
  public void forget(SessionId session) throws Checkpoints.Unavailable {
    try {
      housekeeping.forget(session);
    } catch (IOException e) {
      throw unavailable(e);
    }
  }

  private void tidy() {
    try {
      housekeeping.tidy();
    } catch (IOException e) {
      System.getLogger(FileCheckpoints.class.getName())
          .log(System.Logger.Level.WARNING, "Old snapshots could not be removed", e);
    }
  }

  private static Checkpoints.Unavailable unavailable(IOException e) {
    // The JDK's own exceptions say what went wrong in their class's name.
    boolean worded = e.getClass() == IOException.class || e.getClass().isMemberClass();
    return new Checkpoints.Unavailable(worded ? String.valueOf(e.getMessage()) : e.toString(), e);
  }

  private final class OfSession implements Checkpoints {
    private final SessionId session;
    private final Roots roots;
    private final Archive archive;
    private final Recorder recorder;

    OfSession(SessionId session, Roots roots) {
      this.session = session;
      this.roots = roots;
      archive = archives.of(roots.workspace());
      recorder = new Recorder(session, roots, archives, limits, searchPath);
    }

    @Override
    public void prepare(AbortSignal abort) throws Unavailable {
      alone(
          abort,
          () -> {
            if (recorder.gainsFromRefresh()) {
              recorder.refresh(Cause.COMMAND, abort);
            }
            return true;
          });
    }

    @Override
    public boolean isLarge() {
      return recorder.isLarge();
    }

    @Override
    public Gaps begin(String id, Cause cause, List<Path> files, AbortSignal abort)
        throws Unavailable {
      return alone(abort, () -> recorder.begin(id, cause, files, abort));
    }

    @Override
    public void heartbeat() throws Unavailable {
      try {
        recorder.heartbeat();
      } catch (IOException e) {
        throw unavailable(e);
      }
    }

    @Override
    public void end(Instant stopped) throws Unavailable {
      try {
        if (recorder.hasOpenRecordings()) {

          recorder.heartbeat();
          archive.alone(
              new AbortSignal(),
              () -> {
                recorder.end(isLarge() ? Stat.nanos(stopped) : Long.MAX_VALUE);
                return true;
              });
          if (housekeeping.claimIfDue()) {
            background.execute(FileCheckpoints.this::tidy);
          }
        }
      } catch (IOException e) {
        throw unavailable(e);
      }
    }

    @Override
    public Preview preview(List<Changes> changes) throws Unavailable {
      return alone(new AbortSignal(), () -> undoer().preview(changes));
    }

    @Override
    public Comparison compare(List<Changes> changes) throws Unavailable {
      return alone(new AbortSignal(), () -> undoer().compare(changes));
    }

    @Override
    public Plan plan(List<Changes> changes, boolean editsOnly) throws Unavailable {
      return alone(new AbortSignal(), () -> undoer().plan(changes, editsOnly));
    }

    @Override
    public Reversal carryOut(Recorded plan) throws Unavailable {
      return alone(
          new AbortSignal(),
          () -> new Undoer(session, roots, archives, searchPath).carryOut(plan, beforeChange));
    }

    /** A sweep may have removed copies of git's objects that only a snapshot brings back. */
    private Undoer undoer() throws IOException {
      if (archive.contents().existingRepository().isPresent()
          && archive.trees().latest() == Node.ABSENT) {
        recorder.refresh(Cause.JOB, new AbortSignal());
      }
      return new Undoer(session, roots, archives, searchPath);
    }

    @CanIgnoreReturnValue
    private <T> T alone(AbortSignal abort, IOSupplier<T> work) throws Unavailable {
      try {
        return archive.alone(abort, work);
      } catch (IOException e) {
        throw unavailable(e);
      }
    }
  }
}
