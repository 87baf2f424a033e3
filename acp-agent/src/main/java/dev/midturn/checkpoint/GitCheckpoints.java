package dev.midturn.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.config.OwnerOnly;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Checkpoints;
import dev.midturn.protocol.id.SessionId;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/** Keeps checkpoints beside the store, in one {@link Repository} for each workspace. */
public final class GitCheckpoints implements Checkpoints.Keeper {
  private static final long MAX_BYTES_PER_WORKSPACE = 2L << 30;
  private static final Duration LOCK_RETRY = Duration.ofMillis(5);

  @FunctionalInterface
  private interface Work<T> {
    T on(Repository repository) throws IOException;
  }

  private final Path storeFolder;
  private final Map<String, String> env;
  private final long maxBytes;

  /** A file lock is the whole process's, so its threads take turns first. */
  private final Map<Path, Semaphore> turns = new ConcurrentHashMap<>();

  public GitCheckpoints(Path storeFolder, Map<String, String> env) {
    this(storeFolder, env, MAX_BYTES_PER_WORKSPACE);
  }

  GitCheckpoints(Path storeFolder, Map<String, String> env, long maxBytes) {
    this.storeFolder = storeFolder;
    this.env = env;
    this.maxBytes = maxBytes;
  }

  @Override
  public Checkpoints open(SessionId session, Path workspace) {
    return new OfSession(session, workspace);
  }

  @Override
  public void forget(SessionId session) throws Checkpoints.Unavailable {
    for (File folder :
        requireNonNullElse(root().toFile().listFiles(File::isDirectory), new File[0])) {
      if (new Repository(folder.toPath(), env, maxBytes).isUsedBy(session)) {
        alone(
            folder.toPath(),
            new AbortSignal(),
            repository -> {
              repository.forget(session);
              return true;
            });
      }
    }
  }

  @CanIgnoreReturnValue
  private <T> T alone(Path folder, AbortSignal abort, Work<T> work) throws Checkpoints.Unavailable {
    Semaphore turn = turns.computeIfAbsent(folder, any -> new Semaphore(1));
    while (!turn.tryAcquire()) {
      abort.sleep(LOCK_RETRY);
    }
    try (FileChannel lock =
        FileChannel.open(
            OwnerOnly.createFolder(root()).resolve(folder.getFileName() + ".lock"),
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
            OwnerOnly.FILE)) {
      while (lock.tryLock() == null) {
        abort.sleep(LOCK_RETRY);
      }
      return work.on(new Repository(folder, env, maxBytes));
    } catch (IOException e) {
      throw new Checkpoints.Unavailable(
          e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString(), e);
    } finally {
      turn.release();
    }
  }

  private Path root() {
    return storeFolder.resolve("checkpoints");
  }

  private final class OfSession implements Checkpoints {
    private final SessionId session;
    private final Path workspace;
    private volatile String lastKept = "";

    OfSession(SessionId session, Path workspace) {
      this.session = session;
      this.workspace = workspace;
    }

    @Override
    public String snapshot(AbortSignal abort) throws Unavailable {
      return alone(
          folder(),
          abort,
          repository -> {
            IndexUpdater index =
                new IndexUpdater(repository.open(workspace), workspace, storeFolder.toRealPath());
            repository.keep(
                session, List.of()); // So that a scan that fails leaves nothing unowned.
            String tree = index.scan(abort);
            if (!tree.equals(lastKept)) {
              repository.charge(index.addedBytes());
              repository.keep(session, List.of(tree));
              lastKept = tree;
            }
            return tree;
          });
    }

    @Override
    public Reversal reverse(List<Span> spans) throws Unavailable {
      return alone(
          folder(),
          new AbortSignal(),
          repository -> {
            Git git = repository.open(workspace);
            Reversal reversal =
                new Restorer(
                        git, new IndexUpdater(git, workspace, storeFolder.toRealPath()), workspace)
                    .reverse(spans);
            repository.keep(session, List.of(reversal.span().before(), reversal.span().after()));
            return reversal;
          });
    }

    private Path folder() {
      return root()
          .resolve(UUID.nameUUIDFromBytes(workspace.toString().getBytes(UTF_8)).toString());
    }
  }
}
