package dev.midturn.checkpoint.archive;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.io.Folders;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;

/**
 * Where the sessions of all workspaces tell each other what they are doing, so that none takes
 * another's changes for its own. Each open recording has a file, whose time is its heartbeat. One
 * that has ended stays posted for as long as a recording that it overlapped is open.
 */
public final class Board {
  /** An open recording, and when its process was last known to live. */
  public record Posted(Opening opening, long heartbeat) {
    /** A heartbeat can be late, so this leans towards yes. */
    public boolean wasOpenBetween(long from, long to) {
      return opening.began() <= to && from <= heartbeat + SECONDS.toNanos(1);
    }
  }

  private final Path open;
  private final Path ended;

  Board(Path folder) {
    open = folder.resolve("open");
    ended = folder.resolve("overlapping");
  }

  public void post(SessionId session, Opening opening) throws IOException {
    opening.save(open.resolve(name(session, opening.id())));
  }

  public void heartbeat(SessionId session, String id) throws IOException {
    Files.setLastModifiedTime(
        open.resolve(name(session, id)), FileTime.from(Stat.now(), NANOSECONDS));
  }

  /** Takes a recording off the board, and tells those that were open beside it what it changed. */
  public void end(SessionId session, String id, Recording recording) throws IOException {
    if (!recording.changes().isEmpty() && overlaps(recording, openOfOthers(session))) {
      recording.save(ended.resolve(name(session, id)));
    }
    withdraw(session, id);
    for (Path file : Folders.listFinished(ended)) {
      try {
        if (!overlaps(Recording.read(file), open(Folders.listFinished(open)))) {
          Files.deleteIfExists(file);
        }
      } catch (IOException goneOrDamaged) {
        Files.deleteIfExists(file);
      }
    }
  }

  public void withdraw(SessionId session, String id) throws IOException {
    Files.deleteIfExists(open.resolve(name(session, id)));
  }

  public List<Posted> openOf(SessionId session) throws IOException {
    return open(files(open, session, true));
  }

  public List<Posted> openOfOthers(SessionId session) throws IOException {
    return open(files(open, session, false));
  }

  /** Whether a command or a job of any session may be running with {@code path} in its reach. */
  public boolean isInReach(Path path) throws IOException {
    long now = Stat.now();
    // A heartbeat stops while its session waits for an archive.
    return open(openFiles()).stream()
        .anyMatch(
            it -> it.wasOpenBetween(now - SECONDS.toNanos(60), now) && it.opening().reaches(path));
  }

  /** Read this after {@link #openOfOthers}: a recording comes here before it leaves there. */
  public List<Recording> endedOfOthers(SessionId session) throws IOException {
    List<Recording> recordings = new ArrayList<>();
    for (Path file : files(ended, session, false)) {
      try {
        recordings.add(Recording.read(file));
      } catch (IOException goneOrDamaged) {
        // It is removed only when no open recording overlaps it.
      }
    }
    return recordings;
  }

  /** The files of all open recordings. */
  List<Path> openFiles() throws IOException {
    return Folders.listFinished(open);
  }

  static List<Posted> open(List<Path> files) {
    List<Posted> posted = new ArrayList<>();
    for (Path file : files) {
      try {
        posted.add(new Posted(Opening.read(file), Files.getLastModifiedTime(file).to(NANOSECONDS)));
      } catch (IOException endedOrDamaged) {
        // If it has just ended, it is among the ended ones.
      }
    }
    return posted;
  }

  private static boolean overlaps(Recording recording, List<Posted> others) {
    return others.stream()
        .anyMatch(other -> other.wasOpenBetween(recording.began(), recording.ended()));
  }

  private static List<Path> files(Path folder, SessionId session, boolean own) throws IOException {
    String prefix = name(session, "");
    return Folders.listFinished(folder).stream()
        .filter(file -> Folders.name(file).startsWith(prefix) == own)
        .toList();
  }

  private static String name(SessionId session, String id) {
    return Archive.nameOf(session) + "." + id;
  }
}
