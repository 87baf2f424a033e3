package dev.midturn.checkpoint.undo;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.midturn.checkpoint.archive.Contents;
import dev.midturn.checkpoint.archive.Recording;
import dev.midturn.checkpoint.record.Roots;
import dev.midturn.checkpoint.tree.Change;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.git.GitIndex;
import dev.midturn.port.Checkpoints.Cause;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Works out how far each path can go back without touching what is not the agent's. */
record Planner(
    Roots roots, Disk disk, Contents contents, Retriever retriever, GitFolders gitFolders) {
  /**
   * The outcome of planning.
   *
   * @param steps one for each path that the agent changed, with folders before what is in them
   * @param notable those whose earlier versions matter, which leaves out git's bookkeeping
   */
  record Plan(List<Step> steps, List<Step> notable) {}

  private record Made(Change change, boolean byCommand) {}

  /** {@code recordings} are in the order in which they were made. */
  Plan plan(List<Recording> recordings) throws IOException {
    List<Step> steps = stepsFor(recordings);
    keepMovesOnly(steps);
    requireContent(steps);
    List<Step> notable = new ArrayList<>();
    for (Map.Entry<Optional<Path>, List<Step>> group :
        steps.stream().collect(groupingBy(step -> gitFolders.around(step.path))).entrySet()) {
      notable.addAll(
          group.getKey().isPresent()
              ? new GitRules(group.getKey().get(), group.getValue()).apply(roots)
              : group.getValue());
    }
    return new Plan(steps, notable);
  }

  private List<Step> stepsFor(List<Recording> recordings) throws IOException {
    Map<Path, List<Made>> histories = new TreeMap<>();
    for (Recording recording : recordings) {
      for (Change change : recording.changes()) {
        histories
            .computeIfAbsent(change.path(), any -> new ArrayList<>())
            .add(new Made(change, recording.cause() != Cause.EDIT));
      }
    }
    List<Step> steps = new ArrayList<>();
    for (Map.Entry<Path, List<Made>> history : histories.entrySet()) {
      steps.add(step(history.getKey(), history.getValue()));
    }
    return steps;
  }

  private Step step(Path path, List<Made> history) throws IOException {
    Change last = history.get(history.size() - 1).change();
    Version now = disk.versionAt(path, last.after().isAbsent() ? last.before() : last.after());
    Version target = earliestReachable(path, now, history);
    List<Version> others = new ArrayList<>();
    List<Version> doubtful = new ArrayList<>();
    for (int i = 0; i < history.size(); i++) {
      Version found = history.get(i).change().before();
      Made previous = i == 0 ? null : history.get(i - 1);
      if (previous == null || !isSame(path, now, previous.change().after(), found)) {
        others.add(isSame(path, now, target, found) ? target : found);
      } else if (previous.byCommand() || !previous.change().own()) {
        doubtful.add(found);
      }
    }
    if (now.kind() == Version.Kind.UNREAD_FOLDER && target.isFolder()) {
      now = disk.versionAt(path, target); // It could no longer be read, and needs its mode back.
    }
    return new Step(
        path, now, others, doubtful, target, history.stream().anyMatch(Made::byCommand));
  }

  /**
   * Goes back through a path's changes, newest first, until one is not the agent's to take back.
   */
  private Version earliestReachable(Path path, Version now, List<Made> history) {
    Version version = now;
    for (int i = history.size() - 1; i >= 0; i--) {
      Change change = history.get(i).change();
      if (isSame(path, now, version, change.before())) {
        continue;
      } else if (!change.own() || !isSame(path, now, version, change.after())) {
        break;
      }
      version = change.before();
    }
    return version;
  }

  /** Git rewrites its index whenever it looks at the files, so only what is staged counts there. */
  private boolean isSame(Path path, Version now, Version one, Version other) {
    if (one.equals(other)) {
      return true;
    } else if (!path.endsWith("index")
        || !one.hasContent()
        || !other.hasContent()
        || !isInGit(path)) {
      return false;
    }
    Optional<List<String>> staged = staged(path, now, one);
    return staged.isPresent() && staged.equals(staged(path, now, other));
  }

  private Optional<List<String>> staged(Path index, Version now, Version version) {
    List<String> entries = new ArrayList<>();
    try {
      if (!version.equals(now) && !retriever.retrieve(index, version)) {
        return Optional.empty();
      }
      GitIndex.read(
          version.equals(now) ? index : contents.fileOf(index, version),
          GitIndex.SHA1_BYTES,
          entry -> entries.add(entry.mode() + " " + entry.blob() + " " + entry.path()));
      return Optional.of(entries);
    } catch (IOException unknownFormat) {
      return Optional.empty();
    }
  }

  /** What was never read can be moved back, but neither removed nor replaced nor made. */
  private static void keepMovesOnly(List<Step> steps) {
    Set<Version> leaving =
        steps.stream().filter(it -> it.target.isAbsent()).map(it -> it.now).collect(toSet());
    Set<Version> arriving =
        steps.stream().filter(it -> it.now.isAbsent()).map(it -> it.target).collect(toSet());
    for (Step step : steps) {
      boolean moves =
          (step.target.isAbsent() && arriving.contains(step.now))
              || (step.now.isAbsent() && leaving.contains(step.target));
      if ((step.now.isUnread() || step.target.isUnread()) && !moves) {
        step.leaveAlone();
      }
    }
  }

  /** If a file is gone for good, any new one may be all that is left of it, such as its archive. */
  private void requireContent(List<Step> steps) throws IOException {
    boolean anyLost = false;
    for (Step step : steps) {
      if (step.changesAnything()
          && step.target.hasContent()
          && !retriever.retrieve(step.path, step.target)) {
        step.leaveAlone();
        anyLost |= step.now.isAbsent();
      }
      anyLost |= step.original.kind() == Version.Kind.UNREAD_FILE && step.target.isAbsent();
    }
    if (anyLost) {
      steps.stream()
          .filter(step -> step.byCommand && step.target.isAbsent() && step.now.hasContent())
          .forEach(Step::leaveAlone);
    }
  }

  private boolean isInGit(Path path) {
    return gitFolders.around(path).isPresent();
  }
}
