package dev.midturn.checkpoint.record;

import dev.midturn.checkpoint.archive.Archive;
import dev.midturn.checkpoint.archive.Archives;
import dev.midturn.checkpoint.archive.Board;
import dev.midturn.checkpoint.archive.Limits;
import dev.midturn.checkpoint.archive.Opening;
import dev.midturn.checkpoint.archive.Recording;
import dev.midturn.checkpoint.record.Scanner.Purpose;
import dev.midturn.checkpoint.tree.Change;
import dev.midturn.checkpoint.tree.Node;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Checkpoints.Cause;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.tool.file.Places;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Begins and ends the recordings of one session. An edit's recording reads only the edited files;
 * any other takes a snapshot on either side. An edit's recording lies within any other that is
 * open, so that nothing that a job does meanwhile is missed. What changes the archive is called
 * with the archive to oneself.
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
  private @Nullable Opening openEdit;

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
    scanner = new Scanner(archive, archives, limits, searchPath);
  }

  /** Whether {@link #refresh} would spare the next command any waiting. */
  public boolean gainsFromRefresh() {
    return open == null && (scanner.entries() < 0 || archive.watcher().wantsThoroughScan());
  }

  /** Whether a scan takes long enough to be felt. Any thread may ask. */
  public boolean isLarge() {
    return scanner.entries() > limits.largeEntries();
  }

  /** Brings the archive up to date with the workspace. */
  public void refresh(Cause next, AbortSignal abort) throws IOException {
    archive.enter(session);
    var unused = scan(roots.all(), next == Cause.JOB ? Purpose.BEFORE_JOB : Purpose.RECORD, abort);
  }

  public Checkpoints.Gaps begin(String id, Cause cause, List<Path> files, AbortSignal abort)
      throws IOException {
    archive.enter(session);
    long began = Stat.now();
    if (cause == Cause.EDIT) {
      if (open == null || openEdit != null) {
        end(Long.MAX_VALUE);
      }
      Opening edit = Opening.ofEdit(id, began, beforeEdit(files));
      board.post(session, edit);
      openEdit = edit;
      heartbeat();
      return Checkpoints.Gaps.NONE;
    }
    List<Path> watched = roots.all();
    boolean sameRoots = open != null && open.opening().roots().equals(watched);
    Scanner.Snapshot last = endAll(Long.MAX_VALUE);
    Scanner.Snapshot before =
        last != null && sameRoots
            ? last
            : scan(
                watched, cause == Cause.JOB ? Purpose.BEFORE_JOB : Purpose.BEFORE_COMMAND, abort);
    List<Path> uncovered = before.gaps().uncovered();
    if (uncovered.size() > Uncovered.MAX_PLACES) {
      throw new IOException(
          uncovered.size() + " files cannot be copied, such as " + roots.shown(uncovered.get(0)));
    }
    Opening opening = new Opening(id, cause, began, watched, before.position(), List.of());
    board.post(session, opening);
    open = new Open(opening, before.top());
    heartbeat();
    return before.gaps();
  }

  public void heartbeat() throws IOException {
    if (open != null) {
      board.heartbeat(session, open.opening().id());
    }
    if (openEdit != null) {
      board.heartbeat(session, openEdit.id());
    }
  }

  /** Whether {@link #end} has anything to do. It needs no lock. */
  public boolean hasOpenRecordings() throws IOException {
    mayHaveOrphans = mayHaveOrphans && !board.openOf(session).isEmpty();
    return open != null || openEdit != null || mayHaveOrphans;
  }

  /** What was written after {@code stopped} is not the agent's. */
  public void end(long stopped) throws IOException {
    var unused = endAll(stopped);
  }

  /**
   * Ends all open recordings, and returns the snapshot with which the current one ended, if any.
   */
  private Scanner.@Nullable Snapshot endAll(long stopped) throws IOException {
    Open ending = open;
    Opening edit = openEdit;
    boolean orphans = mayHaveOrphans;
    open = null;
    openEdit = null;
    mayHaveOrphans = true; // If this fails, the recordings are ended later as if after a kill.
    List<Change> edited = edit == null ? List.of() : afterEdit(edit.files());
    if (edit != null) {
      save(edit, edited, null);
    }
    Scanner.Snapshot after = null;
    if (ending != null) {
      after = scan(ending.opening().roots(), Purpose.RECORD, new AbortSignal());
      List<Change> changes = changes(ending.opening(), ending.before(), after);
      save(
          ending.opening(),
          Authorship.withoutLater(Differences.upTo(edited, changes), stopped),
          null);
    }
    for (Board.Posted orphan : orphans ? board.openOf(session) : List.<Board.Posted>of()) {
      endOrphan(orphan);
      after = null;
    }
    mayHaveOrphans = false;
    return after;
  }

  private void endOrphan(Board.Posted orphan) throws IOException {
    Opening opening = orphan.opening();
    if (opening.cause() == Cause.EDIT) {
      save(opening, afterEdit(opening.files()), orphan.heartbeat());
      return;
    }
    Node before;
    try {
      before = archive.trees().at(opening.snapshot());
    } catch (IOException lostInAPowerCut) {
      board.withdraw(session, opening.id()); // An undo will say that it was not recorded.
      return;
    }
    Scanner.Snapshot after = scan(opening.roots(), Purpose.RECORD, new AbortSignal());
    save(opening, changes(opening, before, after), orphan.heartbeat());
  }

  private static List<Change> changes(Opening opening, Node before, Scanner.Snapshot after) {
    return Differences.between(before, after.top(), opening.roots(), opening.began());
  }

  /** {@code lastHeartbeat} is given if the recording's process did not live to end it. */
  private void save(Opening opening, List<Change> changes, @Nullable Long lastHeartbeat)
      throws IOException {
    long ended = lastHeartbeat == null ? Stat.now() : lastHeartbeat;
    if (!changes.isEmpty()) {
      Authorship authorship = new Authorship(board, session, opening, ended, lastHeartbeat != null);
      changes = changes.stream().map(authorship::judge).toList();
    }
    Recording recording = new Recording(opening.cause(), opening.began(), ended, changes);
    archive.save(session, opening.id(), recording);
    board.end(session, opening.id(), recording);
  }

  private Scanner.Snapshot scan(List<Path> folders, Purpose purpose, AbortSignal abort)
      throws IOException {
    if (tooLarge != null) {
      throw tooLarge;
    }
    try {
      return scanner.scan(folders, purpose, abort);
    } catch (UncheckedIOException e) {
      tooLarge = e.getCause() instanceof Walk.TooLarge cause ? cause : null;
      throw e;
    }
  }

  /** The files, and the folders that will be made for them. */
  private List<Change> beforeEdit(List<Path> files) throws IOException {
    List<Change> changes = new ArrayList<>();
    for (Path file : files) {
      Path real = Places.realOrSame(file);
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
