package dev.midturn.checkpoint.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.midturn.git.Git;
import dev.midturn.io.Folders;
import dev.midturn.port.AbortSignal;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.io.function.IORunnable;

/** Keeps the archives of all workspaces within one limit, and removes what has expired. */
public record Housekeeping(Archives archives, Limits limits, Clock clock, String searchPath) {
  private static final Duration INTERVAL = Duration.ofHours(1);

  /** Measuring takes time, so it is done hourly, and after each 64th of the limit. */
  public boolean claimIfDue() throws IOException {
    Path marker = archives.snapshots().resolve("tidied");
    boolean first = Files.notExists(marker);
    boolean due =
        archives.addedBytes().get() > limits.totalBytes() / 64
            || (!first && isOlder(marker, INTERVAL));
    if (first || due) {
      archives.addedBytes().set(0);
      Files.writeString(marker, clock.instant().toString());
    }
    return due;
  }

  public void tidy() throws IOException {
    expire();
    List<Archive> all = archives.all();
    while (size(archives.snapshots()) > limits.totalBytes()) {
      List<Path> recordings = new ArrayList<>();
      for (Archive archive : all) {
        recordings.addAll(Folders.listTwoDeep(archive.sessionsFolder()));
      }
      recordings.sort(Comparator.comparingLong(file -> file.toFile().lastModified()));
      // The newest recording always stays, so that the last step can be taken back.
      Set<Path> oldest = Set.copyOf(recordings.subList(0, (recordings.size() + 2) / 4));
      for (Archive archive : all) {
        drop(archive, oldest::contains);
      }
      if (oldest.isEmpty()) {
        return;
      }
    }
  }

  public void forget(SessionId session) throws IOException {
    for (Board.Posted posted : archives.board().openOf(session)) {
      archives.board().withdraw(session, posted.opening().id());
    }
    for (Archive archive : archives.all()) {
      if (Files.exists(archive.folderOf(session))) {
        sweepAfter(archive, () -> Folders.delete(archive.folderOf(session)));
      }
    }
    Folders.delete(archives.copiesOf(session));
    for (Path repository : oldRepositories()) {
      forgetOld(repository, session);
    }
  }

  private void expire() throws IOException {
    List<Path> kept = new ArrayList<>(Folders.listTwoDeep(archives.copies()));
    kept.addAll(archives.board().openFiles());
    kept.addAll(oldRepositories());
    for (Path path : kept) {
      if (hasExpired(path)) {
        Folders.delete(path);
      }
    }
    for (Archive archive : archives.all()) {
      List<Path> recordings = Folders.listTwoDeep(archive.sessionsFolder());
      if (recordings.isEmpty()
          ? hasExpired(archive.folder())
          : recordings.stream().anyMatch(this::hasExpired)) {
        drop(archive, this::hasExpired);
      }
    }
  }

  private void drop(Archive archive, Predicate<Path> chosen) throws IOException {
    sweepAfter(
        archive,
        () -> {
          for (Path recording : Folders.listTwoDeep(archive.sessionsFolder())) {
            if (chosen.test(recording)) {
              Files.delete(recording);
              Files.deleteIfExists(Archive.reportOf(recording));
            }
          }
        });
  }

  private void sweepAfter(Archive archive, IORunnable removal) throws IOException {
    archive.alone(
        new AbortSignal(),
        () -> {
          removal.run();
          Sweep.run(archive, archives.board());
          return true;
        });
  }

  private List<Path> oldRepositories() throws IOException {
    return Folders.list(archives.oldSnapshots()).stream().filter(Files::isDirectory).toList();
  }

  /** In a repository of 0.2.0, each session has a file that lists the trees that it needs. */
  private void forgetOld(Path repository, SessionId session) throws IOException {
    Path lists = repository.resolve("sessions");
    if (!Files.deleteIfExists(
        lists.resolve(URLEncoder.encode(session.value(), UTF_8) + ".trees"))) {
      return;
    } else if (Folders.list(lists).isEmpty()) {
      Folders.delete(repository);
      return;
    }
    Set<String> prune = new LinkedHashSet<>(List.of("prune", "--expire=now"));
    for (Path list : Folders.list(lists)) {
      prune.addAll(Files.readAllLines(list));
    }
    Files.deleteIfExists(repository.resolve("index"));
    Git git = Git.bare(repository, List.of(), searchPath);
    if (git.run(new AbortSignal(), "", 1 << 20, prune.toArray(String[]::new)).status() != 0) {
      throw new IOException("git prune failed in " + repository);
    }
  }

  private boolean hasExpired(Path path) {
    return isOlder(path, limits.age());
  }

  private boolean isOlder(Path path, Duration age) {
    return Instant.ofEpochMilli(path.toFile().lastModified()).plus(age).isBefore(clock.instant());
  }

  /** A file that the user's repository also has takes no room of its own. */
  private static long size(Path path) throws IOException {
    try {
      if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
        return Folders.isShared(path) ? 0 : Files.size(path);
      }
    } catch (NoSuchFileException e) {
      return 0;
    }
    long total = 0;
    for (Path entry : Folders.list(path)) {
      total += size(entry);
    }
    return total;
  }
}
