package dev.midturn.checkpoint;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import dev.midturn.checkpoint.FileChange.Version;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Checkpoints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes changes back, file by file, as far as nobody else has changed a file since. */
final class Restorer {
  private final Git git;
  private final IndexUpdater index;
  private final Path workspace;

  /** Half a reversal is worse than waiting for a whole one. */
  private final AbortSignal never = new AbortSignal();

  private final Set<String> restored = new TreeSet<>();
  private final Set<String> removed = new TreeSet<>();
  private final Set<String> leftAlone = new TreeSet<>();

  Restorer(Git git, IndexUpdater index, Path workspace) {
    this.git = git;
    this.index = index;
    this.workspace = workspace;
  }

  Checkpoints.Reversal reverse(List<Checkpoints.Span> spans) throws IOException {
    Map<String, Deque<FileChange>> histories = new TreeMap<>();
    for (Checkpoints.Span span : spans) {
      for (FileChange change : difference(span.before(), span.after())) {
        histories.computeIfAbsent(change.name(), name -> new ArrayDeque<>()).addFirst(change);
      }
    }
    String start = index.scan(never);
    Map<String, Version> present = new HashMap<>();
    for (FileChange file : difference(git.run(never, List.of(), "mktree").strip(), start)) {
      present.put(file.name(), file.after());
    }
    Map<String, Version> wanted = new TreeMap<>();
    histories.forEach(
        (name, history) -> {
          Version now = present.getOrDefault(name, Version.ABSENT);
          Version earliest = earliestReachable(now, history);
          if (!earliest.equals(history.getLast().before())) {
            leftAlone.add(shown(name));
          }
          if (!earliest.equals(now)) {
            wanted.put(name, earliest);
          }
        });
    // The rules go back first: a file that they had only stopped ignoring is not the agent's.
    apply(wanted, Restorer::isIgnoreFile);
    apply(wanted, name -> !isIgnoreFile(name));
    return new Checkpoints.Reversal(
        List.copyOf(restored),
        List.copyOf(removed),
        List.copyOf(leftAlone),
        new Checkpoints.Span(start, index.scan(never)));
  }

  /** Goes back through a file's changes, newest first, until one is not what the file holds. */
  private static Version earliestReachable(Version now, Deque<FileChange> history) {
    Version version = now;
    for (FileChange change : history) {
      if (!version.equals(change.after())
          || change.before().equals(Version.UNRECORDED)
          || version.equals(Version.UNRECORDED)) {
        break;
      }
      version = change.before();
    }
    return version;
  }

  private void apply(Map<String, Version> wanted, Predicate<String> chosen) throws IOException {
    Map<Boolean, List<String>> byAbsence =
        wanted.keySet().stream()
            .filter(chosen)
            .collect(partitioningBy(name -> Version.ABSENT.equals(wanted.get(name))));
    remove(requireNonNull(byAbsence.get(true)));
    Map<String, Version> writable = new TreeMap<>();
    for (String name : requireNonNull(byAbsence.get(false))) {
      if (isInTheWay(git.file(name))) {
        leftAlone.add(shown(name));
      } else {
        writable.put(name, wanted.get(name));
      }
    }
    write(writable);
  }

  private void remove(List<String> names) throws IOException {
    Set<String> ignored;
    try (Git.Running check =
        git.start(
            names.stream().map(name -> "./" + name).toList(),
            "check-ignore",
            "--no-index",
            "-z",
            "--stdin")) {
      ignored = Set.copyOf(Git.records(check.output(never, 1)));
    }
    for (String name : names) {
      if (!ignored.contains("./" + name) && Files.deleteIfExists(git.file(name))) {
        removed.add(shown(name));
        removeEmptyFolders(git.file(name).getParent());
      } else {
        leftAlone.add(shown(name));
      }
    }
  }

  /** Git knows of a file only whether it can be run, so a private one is kept private here. */
  private void write(Map<String, Version> files) throws IOException {
    Map<Path, Set<PosixFilePermission>> permissions = new HashMap<>();
    List<String> entries = new ArrayList<>();
    for (Map.Entry<String, Version> entry : files.entrySet()) {
      Path file = git.file(entry.getKey());
      if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
          && entry.getValue().mode().equals(isRunnable(file) ? "100755" : "100644")) {
        permissions.put(file, Files.getPosixFilePermissions(file));
      }
      entries.add(entry.getValue().at(entry.getKey()));
      restored.add(shown(entry.getKey()));
    }
    index.setEntries(entries, never);
    git.run(never, files.keySet(), "checkout-index", "--force", "-z", "--stdin");
    for (Map.Entry<Path, Set<PosixFilePermission>> kept : permissions.entrySet()) {
      Files.setPosixFilePermissions(kept.getKey(), kept.getValue());
    }
  }

  /** Whether writing it would take a folder's place, or that of a file or link above it. */
  private boolean isInTheWay(Path file) {
    for (Path above = file.getParent();
        above != null && !above.equals(workspace);
        above = above.getParent()) {
      if (Files.exists(above, LinkOption.NOFOLLOW_LINKS)
          && !Files.isDirectory(above, LinkOption.NOFOLLOW_LINKS)) {
        return true;
      }
    }
    return Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS);
  }

  private void removeEmptyFolders(@Nullable Path deepest) {
    Path folder = deepest;
    while (folder != null && !folder.equals(workspace) && folder.toFile().delete()) {
      folder = folder.getParent();
    }
  }

  private List<FileChange> difference(String before, String after) throws IOException {
    return FileChange.parse(
        git.run(never, List.of(), "diff-tree", "-r", "--raw", "-z", "--no-renames", before, after));
  }

  private String shown(String name) {
    return workspace.relativize(git.file(name)).toString();
  }

  private static boolean isRunnable(Path file) throws IOException {
    return Files.getPosixFilePermissions(file).contains(PosixFilePermission.OWNER_EXECUTE);
  }

  private static boolean isIgnoreFile(String name) {
    return ("/" + name).endsWith("/.gitignore");
  }
}
