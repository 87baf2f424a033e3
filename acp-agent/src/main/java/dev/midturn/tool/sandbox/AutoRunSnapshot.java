package dev.midturn.tool.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.midturn.io.Folders;
import dev.midturn.tool.file.Places;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The auto-run files that a command can change, as they are at one moment. */
record AutoRunSnapshot(Map<Path, Version> files) {
  /** What is larger than this is not copied before each command, and stays read-only. */
  private static final int MAX_FILES = 1000;

  private static final int MAX_BYTES = 4 << 20;

  /**
   * These stay read-only too. Their programs change them all the time, which must not be taken for
   * a command's doing, and git has no business with them.
   */
  private static final Pattern BUSY =
      Pattern.compile(
          "\\.hg|\\.jj|\\.direnv|node_modules|worktrees|shelf|dataSources.*|(?:workspace|tasks)\\.xml|settings\\.local\\.json");

  /** The content of a link is its target. That of a file over the limit is left empty. */
  @SuppressWarnings("ArrayRecordComponent") // Versions are compared by content alone.
  record Version(byte[] content, boolean link, boolean whole, Set<PosixFilePermission> mode) {}

  /** Copies {@code entries} before a command, and protects in {@code rules} what it does not. */
  static AutoRunSnapshot before(Collection<Path> entries, FileRules rules, boolean protectAll) {
    Map<Path, Version> files = new TreeMap<>();
    Set<Path> visited = new HashSet<>();
    for (Deque<Path> left = new ArrayDeque<>(entries); !left.isEmpty(); ) {
      Path entry = firstLinkOrSelf(left.pop(), rules);
      Map<Path, PosixFileAttributes> found = new TreeMap<>();
      try {
        if (visited.add(entry)) {
          list(entry, rules, true, found);
        }
        found.keySet().stream()
            .filter(Files::isSymbolicLink)
            .map(Places::realOrSame)
            .forEach(left::add);
        boolean large =
            found.size() > MAX_FILES
                || found.values().stream().mapToLong(PosixFileAttributes::size).sum() > MAX_BYTES;
        if ((protectAll || large) && !Files.isSymbolicLink(entry)) {
          rules.protect(entry);
        } else {
          read(found, files);
        }
      } catch (IOException e) {
        rules.protect(entry);
      }
    }
    return new AutoRunSnapshot(files);
  }

  /** Looks at {@code entries} and at the files of this snapshot again. */
  AutoRunSnapshot after(Collection<Path> entries, FileRules rules) throws IOException {
    Map<Path, PosixFileAttributes> found = new TreeMap<>();
    Set<Path> all = new HashSet<>(entries);
    all.addAll(files.keySet());
    for (Path entry : all) {
      list(firstLinkOrSelf(entry, rules), rules, false, found);
    }
    for (Path link : Set.copyOf(found.keySet())) {
      if (files.containsKey(link) && Files.isSymbolicLink(link)) {
        list(Places.realOrSame(link), rules, false, found);
      }
    }
    Map<Path, Version> now = new TreeMap<>();
    read(found, now);
    return new AutoRunSnapshot(now);
  }

  /** A link on the way decides what is found at {@code entry}, so it stands for that. */
  private static Path firstLinkOrSelf(Path entry, FileRules rules) {
    Path first = entry;
    for (Path up = entry;
        up != null && rules.at(up) == FileRules.Access.WRITE;
        up = up.getParent()) {
      first = Files.isSymbolicLink(up) ? up : first;
    }
    return first;
  }

  /** Finds the files and links at or below {@code path} that commands can write. */
  private static void list(
      Path path, FileRules rules, boolean before, Map<Path, PosixFileAttributes> found)
      throws IOException {
    if (rules.at(path) != FileRules.Access.WRITE
        || !Files.exists(path, NOFOLLOW_LINKS)
        || (before && found.size() > MAX_FILES)) {
      return;
    }
    PosixFileAttributes kind =
        Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
    if (before && !kind.isSymbolicLink() && BUSY.matcher("" + path.getFileName()).matches()) {
      rules.protect(path);
    } else if (kind.isDirectory()) {
      if (!before) {
        reopen(path);
      }
      for (Path child : Folders.list(path)) {
        list(child, rules, before, found);
      }
    } else if (!kind.isOther()) {
      found.put(path, kind);
    }
  }

  /** A command could close a folder to keep a file in it from being found or put back. */
  static void reopen(Path folder) {
    if (!Files.isReadable(folder) || !Files.isWritable(folder) || !Files.isExecutable(folder)) {
      var unused =
          folder.toFile().setReadable(true)
              && folder.toFile().setWritable(true)
              && folder.toFile().setExecutable(true);
    }
  }

  private static void read(Map<Path, PosixFileAttributes> found, Map<Path, Version> into)
      throws IOException {
    for (Map.Entry<Path, PosixFileAttributes> entry : found.entrySet()) {
      Path file = entry.getKey();
      PosixFileAttributes kind = entry.getValue();
      boolean whole = kind.isSymbolicLink() || (kind.size() <= MAX_BYTES && Files.isReadable(file));
      try {
        byte[] content =
            kind.isSymbolicLink()
                ? Files.readSymbolicLink(file).toString().getBytes(UTF_8)
                : whole ? Files.readAllBytes(file) : new byte[0];
        into.put(file, new Version(content, kind.isSymbolicLink(), whole, kind.permissions()));
      } catch (NoSuchFileException e) {
        // It has just gone.
      }
    }
  }
}
