package dev.midturn.tool.sandbox;

import static java.util.Objects.requireNonNull;

import dev.midturn.port.AbortSignal;
import dev.midturn.tool.file.AutoRunFiles;
import dev.midturn.tool.file.FolderWatch;
import dev.midturn.tool.file.SecretFiles;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a sandbox must guard in a tree. It runs before each command, so it lists a folder
 * again only if that has changed. In a large tree it looks only at the folders of which a change
 * has been reported.
 */
final class FolderSurvey {
  /** These hold downloaded packages: they are huge, and their keys are for tests, not secret. */
  private static final Set<String> PASSED_OVER =
      Set.of("node_modules", "site-packages", "__pycache__");

  /** Two changes this close may get the same time stamp, so a newer listing is not kept. */
  private static final Duration CLOCK_GRAIN = Duration.ofSeconds(2);

  private static final int MAX_UNWATCHED = 200;

  enum Kind {
    SECRET,
    SOCKET,
    AUTO_RUN,
    /** The {@code .git} of a repository. */
    GIT,
    LINK
  }

  record Find(Kind kind, Path path) {}

  /** {@code stamp} tells whether it is the same folder, unchanged. It is empty if it cannot. */
  private record Listing(
      Map<String, Object> stamp, boolean watched, List<Path> folders, List<Find> finds) {}

  /** A folder to visit. If the one above it has changed, it may have been replaced unreported. */
  private record Visit(Path folder, boolean mayBeReplaced) {}

  private volatile @Nullable FolderWatch watch;

  private Map<Path, Listing> known = new HashMap<>();
  private Map<Path, Listing> current = new HashMap<>();

  /** Forgets the folders that the walks since the last call did not come across. */
  void nextRound() {
    known = current;
    current = new HashMap<>();
  }

  /** As {@link #nextRound()}, and watches what is below {@code tops} if that is large. */
  void nextRound(Path barrier, List<Path> tops) {
    nextRound();
    FolderWatch started = watch;
    Optional<Set<Path>> changed = started == null ? Optional.empty() : started.takeChanged();
    changed.ifPresent(known.keySet()::removeAll);
    if (changed.isEmpty()) {
      known.replaceAll((folder, it) -> new Listing(it.stamp(), false, it.folders(), it.finds()));
      watch = known.size() > MAX_UNWATCHED ? FolderWatch.start(barrier, tops) : null;
    }
  }

  void close() {
    FolderWatch started = watch;
    if (started != null) {
      started.close();
    }
  }

  /** Walks {@code top} and the folders below it that are {@code wanted}, and follows no link. */
  List<Find> walk(Path top, Predicate<Path> wanted, AbortSignal abort) {
    List<Find> finds = new ArrayList<>();
    Deque<Visit> left = new ArrayDeque<>(List.of(new Visit(top, true)));
    while (!left.isEmpty()) {
      abort.check();
      Visit visit = left.pop();
      Listing old = known.get(visit.folder());
      boolean trusted =
          old != null
              && old.watched()
              && (!visit.mayBeReplaced() || isAsListed(visit.folder(), old));
      Listing listing = old != null && trusted ? old : listing(visit.folder(), old);
      current.put(visit.folder(), listing);
      finds.addAll(listing.finds());
      for (Path folder : listing.folders()) {
        if (wanted.test(folder)) {
          left.push(new Visit(folder, !trusted));
        }
      }
    }
    return finds;
  }

  private static boolean isAsListed(Path folder, Listing old) {
    try {
      return stampOf(folder).equals(old.stamp());
    } catch (IOException e) {
      return false;
    }
  }

  private Listing listing(Path folder, @Nullable Listing old) {
    try {

      FolderWatch started = watch;
      boolean watched = started != null && started.add(folder);
      Map<String, Object> stamp = stampOf(folder);
      return old != null && stamp.equals(old.stamp())
          ? new Listing(stamp, watched, old.folders(), old.finds())
          : list(folder, stamp, watched);
    } catch (IOException | DirectoryIteratorException e) {
      // A command could make the folder readable again, so all of it is treated as secret.
      return new Listing(Map.of(), false, List.of(), List.of(new Find(Kind.SECRET, folder)));
    }
  }

  /** Not the time of modification, which a command can set back. */
  private static Map<String, Object> stampOf(Path folder) throws IOException {
    return Files.readAttributes(folder, "unix:ctime,ino");
  }

  private static Listing list(Path folder, Map<String, Object> stamp, boolean watched)
      throws IOException {
    long changed = ((FileTime) requireNonNull(stamp.get("ctime"))).toMillis();
    boolean settled = Math.abs(System.currentTimeMillis() - changed) > CLOCK_GRAIN.toMillis();
    Listing listing =
        new Listing(settled ? stamp : Map.of(), watched, new ArrayList<>(), new ArrayList<>());
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        try {
          classify(entry, listing);
        } catch (NoSuchFileException e) {
          // It was deleted while the folder was being listed.
        }
      }
    }
    return listing;
  }

  private static void classify(Path entry, Listing listing) throws IOException {
    String name = String.valueOf(entry.getFileName());
    BasicFileAttributes kind =
        Files.readAttributes(entry, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    List<Find> finds = listing.finds();
    if (AutoRunFiles.hasName(name)) {
      finds.add(new Find(Kind.AUTO_RUN, entry));
    }
    if (name.equals(".git")) {
      finds.add(new Find(Kind.GIT, entry));
    } else if (kind.isDirectory()) {
      if (!PASSED_OVER.contains(name)) {
        listing.folders().add(entry);
      }
    } else if (kind.isOther()) {
      finds.add(new Find(Kind.SOCKET, entry));
    } else if (kind.isSymbolicLink()) {
      boolean secret =
          Files.isRegularFile(entry) && SecretFiles.looksSecret(entry, entry.toFile().length());
      finds.add(new Find(secret ? Kind.SECRET : Kind.LINK, entry));
    } else if (SecretFiles.looksSecret(entry, kind.size())) {
      finds.add(new Find(Kind.SECRET, entry));
    }
  }
}
