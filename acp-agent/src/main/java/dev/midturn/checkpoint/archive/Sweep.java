package dev.midturn.checkpoint.archive;

import static java.util.Objects.requireNonNull;

import dev.midturn.checkpoint.tree.Change;
import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Removes from one archive all that no recording needs. What refers to content goes before the
 * content, so a kill leaves nothing dangling.
 */
final class Sweep {
  private static final int IN_USE = 0600;
  private static final int UNUSED = 0400;

  private final Archive archive;
  private final Contents contents;
  private final Set<Path> needed = new HashSet<>();

  private Sweep(Archive archive) {
    this.archive = archive;
    contents = archive.contents();
  }

  static void run(Archive archive, Board board) throws IOException {
    new Sweep(archive).sweep(board);
  }

  private void sweep(Board board) throws IOException {
    Set<String> sessions = new HashSet<>();
    Folders.list(archive.sessionsFolder()).forEach(folder -> sessions.add(Folders.name(folder)));
    List<Path> openFiles =
        board.openFiles().stream()
            .filter(file -> sessions.contains(Folders.name(file).split("\\.", 2)[0]))
            .toList();
    List<Path> recordings = Folders.listTwoDeep(archive.sessionsFolder());
    if (recordings.isEmpty() && openFiles.isEmpty()) {
      Folders.delete(archive.treesFolder());
      Folders.delete(archive.folder());
      return;
    }
    long oldest = Stat.now();
    for (Path file : recordings) {
      Recording recording = Recording.read(file);
      oldest = Math.min(oldest, recording.began());
      recording.changes().forEach(this::mark);
    }
    Set<String> logs = new HashSet<>();
    for (Board.Posted posted : Board.open(openFiles)) {
      oldest = Math.min(oldest, posted.opening().began());
      posted.opening().files().forEach(this::mark);
      logs.add(posted.opening().snapshot().log());
    }
    markGitObjects(Path.of("/"), archive.trees().latest());
    boolean anyLogLeft = sweepLogs(logs);
    for (Path blob : Folders.listTwoDeep(contents.blobs())) {
      if (!needed.contains(blob)) {
        Files.delete(blob);
      }
    }
    if (!anyLogLeft) {
      sweepGitObjects(oldest);
    }
  }

  /** Without a log, the next scan reads the workspace afresh. */
  private boolean sweepLogs(Set<String> wanted) throws IOException {
    boolean anyLeft = false;
    for (Path log : Folders.list(archive.treesFolder())) {
      if (wanted.contains(Folders.name(log))) {
        anyLeft = true;
        archive.trees().forEachNode(Folders.name(log), node -> markBlob(log, node.version()));
      } else {
        Files.delete(log);
      }
    }
    return anyLeft;
  }

  /**
   * Which recording needs which object is not known, so an object stays until it left the user's
   * repository before the oldest recording began. Its change time says when that was: a link's was
   * set by the removal of the other link, and a copy's by the sweep that made it read-only.
   */
  private void sweepGitObjects(long oldest) throws IOException {
    for (Path object : Folders.listTwoDeep(contents.gitObjects())) {
      Stat stat = requireNonNull(Stat.of(object));
      if (needed.contains(object) || Folders.isShared(object)) {
        markInUse(object);
      } else if (stat.mode() == IN_USE) {
        Contents.setMode(object, UNUSED);
      } else if (stat.changed() < oldest) {
        Files.delete(object);
      }
    }
  }

  static void markInUse(Path object) throws IOException {
    if (!Folders.isShared(object)) {
      Contents.setMode(object, IN_USE);
    }
  }

  private void need(Path path, Version version) {
    Path kept = contents.fileOf(path, version);
    needed.addAll(List.of(kept, Contents.compressed(kept)));
  }

  private void mark(Change change) {
    for (Version version : List.of(change.before(), change.after())) {
      if (version.hasContent()) {
        need(change.path(), version);
      }
    }
  }

  private void markBlob(Path anyPath, Version version) {
    if (version.hasContent() && !version.equals(Version.GIT_OBJECT)) {
      need(anyPath, version);
    }
  }

  private void markGitObjects(Path path, Node node) {
    if (node.version().equals(Version.GIT_OBJECT)) {
      need(path, node.version());
    }
    node.children().forEach((name, child) -> markGitObjects(path.resolve(name), child));
  }
}
