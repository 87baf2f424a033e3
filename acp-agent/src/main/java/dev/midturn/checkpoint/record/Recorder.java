package dev.midturn.checkpoint.record;

import dev.midturn.checkpoint.archive.Archive;
import dev.midturn.checkpoint.archive.Archives;
import dev.midturn.checkpoint.archive.Board;
import dev.midturn.checkpoint.archive.Limits;
import dev.midturn.checkpoint.archive.Opening;
import dev.midturn.checkpoint.archive.Recording;
import dev.midturn.checkpoint.tree.Change;
import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Checkpoints.Cause;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Begins and ends the recordings of one session. An edit's recording reads only the edited files;
 * any other takes a snapshot on either side. All methods but {@link #heartbeat} are called with the
 * archive to oneself.
 */
public final class Recorder {
  private record Open(Opening opening, Node before) {}

  private final SessionId session;
  private final Roots roots;
  private final Archive archive;
  private final Board board;
  private final Limits limits;
  private final Scanner scanner;
  private @Nullable Open open;

  /** Whether the board may have a recording of this session that nobody will end. */
  private boolean mayHaveOrphans = true;

  /** Finding that out takes seconds, so it is done once. */
  private Walk.@Nullable TooLarge tooLarge;

  public Recorder(
      SessionId session, Roots roots, Archives archives, Limits limits, String searchPath) {
    this.session = session;
    this.roots = roots;
    this.limits = limits;
    archive = archives.of(roots.workspace());
    board = archives.board();
    scanner = new Scanner(archive, archives.storeFolder(), limits, searchPath);
  }

  /** Brings the archive up to date with the workspace. */
  public void refresh(AbortSignal abort) throws IOException {
    archive.enter(session);
    var unused = scan(roots.all(), abort);
  }

  public List<Path> begin(String id, Cause cause, List<Path> files, AbortSignal abort)
      throws IOException {
    archive.enter(session);
    List<Path> watched = roots.all();
    long began = Stat.now();
    boolean sameRoots = open != null && open.opening().roots().equals(watched);
    Scanner.Snapshot last = endAll();
    if (cause == Cause.EDIT) {
      post(Opening.ofEdit(id, began, beforeEdit(files)), Node.ABSENT);
      return List.of();
    }
    Scanner.Snapshot before = last != null && sameRoots ? last : scan(watched, abort);
    if (before.uncovered().size() > Uncovered.MAX_PLACES) {
      throw new IOException(
          before.uncovered().size()
              + " files cannot be copied, such as "
              + roots.shown(before.uncovered().get(0)));
    }
    post(new Opening(id, cause, began, watched, before.position(), List.of()), before.top());
    return before.uncovered();
  }

  public void heartbeat() throws IOException {
    if (open != null) {
      board.heartbeat(session, open.opening().id());
    }
  }

  /** Whether {@link #end} has anything to do. It needs no lock. */
  public boolean hasOpenRecordings() throws IOException {
    mayHaveOrphans = mayHaveOrphans && !board.openOf(session).isEmpty();
    return open != null || mayHaveOrphans;
  }

  public void end() throws IOException {
    var unused = endAll();
  }

  /**
   * Ends all open recordings, and returns the snapshot with which the current one ended, if any.
   */
  private Scanner.@Nullable Snapshot endAll() throws IOException {
    Open ending = open;
    boolean orphans = mayHaveOrphans;
    open = null;
    mayHaveOrphans = true; // If this fails, the recording is ended later as if after a kill.
    Scanner.Snapshot after =
        ending == null ? null : finish(ending.opening(), ending.before(), null);
    for (Board.Posted orphan : orphans ? board.openOf(session) : List.<Board.Posted>of()) {
      endOrphan(orphan);
      after = null;
    }
    mayHaveOrphans = false;
    return after;
  }

  private void endOrphan(Board.Posted orphan) throws IOException {
    Opening opening = orphan.opening();
    Node before;
    try {
      before = opening.cause() == Cause.EDIT ? Node.ABSENT : archive.trees().at(opening.snapshot());
    } catch (IOException lostInAPowerCut) {
      board.withdraw(session, opening.id()); // An undo will say that it was not recorded.
      return;
    }
    var unused = finish(opening, before, orphan.heartbeat());
  }

  /** {@code lastHeartbeat} is given if the recording's process did not live to end it. */
  private Scanner.@Nullable Snapshot finish(
      Opening opening, Node before, @Nullable Long lastHeartbeat) throws IOException {
    Scanner.Snapshot after =
        opening.cause() == Cause.EDIT ? null : scan(opening.roots(), new AbortSignal());
    List<Change> changes =
        after == null
            ? afterEdit(opening.files())
            : Differences.between(before, after.top(), opening.roots(), opening.began());
    long ended = lastHeartbeat == null ? Stat.now() : lastHeartbeat;
    if (!changes.isEmpty()) {
      Authorship authorship = new Authorship(board, session, opening, ended, lastHeartbeat != null);
      changes = changes.stream().map(authorship::judge).toList();
    }
    Recording recording = new Recording(opening.cause(), opening.began(), ended, changes);
    archive.save(session, opening.id(), recording);
    board.end(session, opening.id(), recording);
    return after;
  }

  private void post(Opening opening, Node before) throws IOException {
    board.post(session, opening);
    open = new Open(opening, before);
    heartbeat();
  }

  private Scanner.Snapshot scan(List<Path> folders, AbortSignal abort) throws IOException {
    if (tooLarge != null) {
      throw tooLarge;
    }
    try {
      return scanner.scan(folders, abort);
    } catch (UncheckedIOException e) {
      tooLarge = e.getCause() instanceof Walk.TooLarge cause ? cause : null;
      throw e;
    }
  }

  /** The files, and the folders that will be made for them. */
  private List<Change> beforeEdit(List<Path> files) throws IOException {
    List<Change> changes = new ArrayList<>();
    for (Path file : files) {
      Path real = Roots.real(file);
      changes.add(new Change(real, keep(real), Version.ABSENT, true));
      for (Path up = real.getParent(); up != null && Files.notExists(up); up = up.getParent()) {
        changes.add(new Change(up, Version.ABSENT, Version.ABSENT, true));
      }
    }
    return changes;
  }

  private List<Change> afterEdit(List<Change> files) throws IOException {
    List<Change> changes = new ArrayList<>();
    for (Change file : files) {
      Version after = keep(file.path());
      if (!after.equals(file.before())) {
        changes.add(new Change(file.path(), file.before(), after, true));
      }
    }
    return changes;
  }

  private Version keep(Path path) throws IOException {
    Stat stat = Stat.of(path);
    if (stat == null) {
      return Version.ABSENT;
    } else if (stat.isFolder()) {
      return Version.folder(stat.mode());
    } else if (!stat.isFile() || !Files.isReadable(path)) {
      return stat.unread(path);
    } else if (stat.size() > Math.min(limits.fileBytes(), Limits.room(archive.folder()))) {
      throw new IOException("there is no room for a copy of " + roots.shown(path));
    }
    return Version.file(stat.mode(), archive.contents().keep(path, stat));
  }
}
