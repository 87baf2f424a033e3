package dev.midturn.tool.sandbox;

import dev.midturn.port.AbortSignal;
import dev.midturn.tool.file.AutoRunFiles;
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
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a sandbox must guard in a tree. It runs before each command, so it lists a folder
 * again only if that has changed.
 */
final class FolderSurvey {
  /** These hold downloaded packages: they are huge, and their keys are for tests, not secret. */
  private static final Set<String> PASSED_OVER =
      Set.of("node_modules", "site-packages", "__pycache__");

  /** Two changes this close may get the same time stamp, so a newer listing is not kept. */
  private static final Duration CLOCK_GRAIN = Duration.ofSeconds(2);

  enum Kind {
    SECRET,
    SOCKET,
    AUTO_RUN,
    /** The {@code .git} of a repository. */
    GIT,
    LINK
  }

  record Find(Kind kind, Path path) {}

  private record Listing(@Nullable FileTime changed, List<Path> folders, List<Find> finds) {}

  private Map<Path, Listing> known = new HashMap<>();
  private Map<Path, Listing> current = new HashMap<>();

  /** Forgets the folders that the walks since the last call did not come across. */
  void nextRound() {
    known = current;
    current = new HashMap<>();
  }

  /** Walks {@code top} and the folders below it that are {@code wanted}, and follows no link. */
  List<Find> walk(Path top, Predicate<Path> wanted, AbortSignal abort) {
    List<Find> finds = new ArrayList<>();
    Deque<Path> folders = new ArrayDeque<>(List.of(top));
    while (!folders.isEmpty()) {
      abort.check();
      Listing listing = listing(folders.pop());
      finds.addAll(listing.finds());
      for (Path folder : listing.folders()) {
        if (wanted.test(folder)) {
          folders.push(folder);
        }
      }
    }
    return finds;
  }

  private Listing listing(Path folder) {
    try {
      // Not the time of modification, which a command can set back.
      FileTime changed = (FileTime) Files.getAttribute(folder, "unix:ctime");
      Listing listing = known.get(folder);
      if (listing == null || !changed.equals(listing.changed())) {
        listing = list(folder, changed);
      }
      current.put(folder, listing);
      return listing;
    } catch (IOException | DirectoryIteratorException e) {
      // A command could make the folder readable again, so all of it is treated as secret.
      return new Listing(null, List.of(), List.of(new Find(Kind.SECRET, folder)));
    }
  }

  private static Listing list(Path folder, FileTime changed) throws IOException {
    boolean settled =
        Math.abs(System.currentTimeMillis() - changed.toMillis()) > CLOCK_GRAIN.toMillis();
    Listing listing = new Listing(settled ? changed : null, new ArrayList<>(), new ArrayList<>());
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
