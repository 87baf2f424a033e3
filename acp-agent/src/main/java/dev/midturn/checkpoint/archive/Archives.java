package dev.midturn.checkpoint.archive;

import dev.midturn.io.Folders;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The folders that undo has beside the store.
 *
 * <pre>
 * snapshots/workspaces/UUID/   an {@link Archive}
 * snapshots/board/             the {@link Board}
 * undo-copies/SESSION/TIME/    plain copies of what an undo has replaced
 * checkpoints/UUID/            the snapshots that 0.2.0 took
 * </pre>
 */
public final class Archives {
  private final Path storeFolder;
  private final Board board;
  private final AtomicLong addedBytes = new AtomicLong();

  /** An archive holds its latest snapshot in memory, but only while a session uses it. */
  private final Map<Path, WeakReference<Archive>> inUse = new HashMap<>();

  public Archives(Path storeFolder) {
    this.storeFolder = storeFolder.toAbsolutePath();
    board = new Board(snapshots().resolve("board"));
  }

  public Path storeFolder() {
    return storeFolder;
  }

  public Board board() {
    return board;
  }

  public Archive of(Path workspace) {
    return at(snapshots().resolve("workspaces").resolve(Folders.digestOf(workspace)));
  }

  public Path copiesOf(SessionId session) {
    return copies().resolve(Archive.nameOf(session));
  }

  public Path oldSnapshotsOf(Path workspace) {
    return oldSnapshots().resolve(Folders.digestOf(workspace));
  }

  List<Archive> all() throws IOException {
    return Folders.listFinished(snapshots().resolve("workspaces")).stream().map(this::at).toList();
  }

  Path snapshots() {
    return storeFolder.resolve("snapshots");
  }

  Path copies() {
    return storeFolder.resolve("undo-copies");
  }

  Path oldSnapshots() {
    return storeFolder.resolve("checkpoints");
  }

  /** What this process has written since the archives were last measured. */
  AtomicLong addedBytes() {
    return addedBytes;
  }

  private synchronized Archive at(Path folder) {
    inUse.values().removeIf(reference -> reference.refersTo(null));
    WeakReference<Archive> known = inUse.get(folder);
    Archive archive = known == null ? null : known.get();
    if (archive == null) {
      archive = new Archive(folder, addedBytes);
      inUse.put(folder, new WeakReference<>(archive));
    }
    return archive;
  }
}
