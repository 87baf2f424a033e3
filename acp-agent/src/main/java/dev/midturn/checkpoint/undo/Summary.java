package dev.midturn.checkpoint.undo;

import dev.midturn.checkpoint.record.Roots;
import dev.midturn.checkpoint.tree.Change;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Checkpoints.Reversal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Names what an undo does as a person thinks of it. A git folder is one item, and a folder is named
 * only if none of its files is.
 */
final class Summary {
  private static final int MAX_NAMED = 5;

  private final Roots roots;
  private final GitFolders gitFolders;
  private boolean expired;

  Summary(Roots roots, GitFolders gitFolders) {
    this.roots = roots;
    this.gitFolders = gitFolders;
  }

  void noteExpired() {
    expired = true;
  }

  Checkpoints.Preview preview(List<Step> steps) {
    List<Path> edited = new ArrayList<>();
    List<Path> byCommands = new ArrayList<>();
    steps.stream()
        .filter(Step::changesAnything)
        .forEach(step -> (step.byCommand ? byCommands : edited).add(step.path));
    return new Checkpoints.Preview(names(edited), names(byCommands));
  }

  /** What is known before any file changes. */
  Reversal ofPlan(List<Step> shortfalls, Optional<Path> copies) {
    List<Path> leftAlone = new ArrayList<>();
    List<Path> buildFolders = new ArrayList<>();
    Map<Path, List<String>> inGit = new TreeMap<>();
    for (Step step : shortfalls) {
      Path git = gitFolders.around(step.path).filter(it -> !it.equals(step.path)).orElse(null);
      if (step.original.equals(Version.GIT_OBJECT)) {
        leftAlone.add(step.path);
      } else if (git != null && !step.now.isFolder() && !step.original.isFolder()) {
        inGit
            .computeIfAbsent(git, any -> new ArrayList<>())
            .add(git.relativize(step.path).toString());
      } else if (isUnreadFolder(step.now) || isUnreadFolder(step.original)) {
        buildFolders.add(step.path);
      } else if (git == null) {
        leftAlone.add(step.path);
      }
    }
    List<String> problems = new ArrayList<>();
    if (expired) {
      problems.add("some changes were not recorded, or their record has expired");
    }
    inGit.forEach(
        (git, names) ->
            problems.add(
                "git may have been used since, so the commits, branch switches and staging in %s stay (%s)"
                    .formatted(roots.shown(git), some(names))));
    if (!buildFolders.isEmpty()) {
      problems.add(
          "build folders and unreadable ones are not recorded (" + some(names(buildFolders)) + ")");
    }
    return new Reversal(
        List.of(), List.of(), names(leftAlone), problems, copies.map(Path::toString).orElse(null));
  }

  /** Adds what became of each change of the {@code plan}. */
  Reversal ofOutcome(Reversal planned, List<Change> plan, Set<Change> made, Optional<Path> copies) {
    List<Path> restored = new ArrayList<>();
    List<Path> removed = new ArrayList<>();
    List<Path> missed = new ArrayList<>();
    for (Change change : plan) {
      boolean insideGit =
          gitFolders.around(change.path()).filter(it -> !it.equals(change.path())).isPresent();
      boolean folderInUse = change.before().isFolder() && change.after().isAbsent();
      if (change.before().equals(change.after()) || (folderInUse && !made.contains(change))) {
        continue;
      }
      if (!made.contains(change)) {
        missed.add(change.path());
      } else {
        (change.after().isAbsent() && !insideGit ? removed : restored).add(change.path());
      }
    }
    List<String> gone = names(removed);
    Set<String> leftAlone = new TreeSet<>(planned.leftAlone());
    leftAlone.addAll(names(missed));
    return new Reversal(
        names(restored).stream()
            .filter(name -> !(name.endsWith(".git") && gone.contains(name)))
            .toList(),
        gone,
        List.copyOf(leftAlone),
        planned.problems(),
        copies.map(Path::toString).orElse(null));
  }

  private List<String> names(List<Path> paths) {
    Set<Path> named = new TreeSet<>();
    paths.forEach(path -> named.add(gitFolders.around(path).orElse(path)));
    for (Path path : List.copyOf(named)) {
      for (Path up = path.getParent(); up != null; up = up.getParent()) {
        named.remove(up);
      }
    }
    return named.stream().map(roots::shown).toList();
  }

  private static boolean isUnreadFolder(Version version) {
    return version.kind() == Version.Kind.UNREAD_FOLDER;
  }

  private static String some(List<String> names) {
    int more = names.size() - MAX_NAMED;
    return String.join(", ", names.subList(0, Math.min(MAX_NAMED, names.size())))
        + (more > 0 ? " and " + more + " more" : "");
  }
}
