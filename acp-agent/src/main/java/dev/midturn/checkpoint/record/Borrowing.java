package dev.midturn.checkpoint.record;

import dev.midturn.checkpoint.archive.Contents;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.git.Git;
import dev.midturn.git.GitIndex;
import dev.midturn.port.AbortSignal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Spares the copying of files whose content git holds. The index names a blob for each, but only a
 * blob that the archive has, and that is as long as the file, is the file: line ends may have been
 * converted, and a clone may lack its objects.
 */
final class Borrowing {
  private static final int FILES_PER_PROCESS = 10_000;

  private record Candidate(NewFile file, String blob) {}

  private final Git archive;
  private final AbortSignal abort;

  /** {@code archive} runs in the repository with the objects that are kept. */
  Borrowing(Git archive, AbortSignal abort) {
    this.archive = archive;
    this.abort = abort;
  }

  /** Settles those of {@code files} that git holds. */
  void settle(List<NewFile> files) {
    Map<Tracked, Map<String, GitIndex.Entry>> indexes = new HashMap<>();
    List<Candidate> candidates = new ArrayList<>();
    for (NewFile file : files) {
      Tracked tracked = file.tracked();
      GitIndex.Entry entry =
          tracked == null || !file.stat().isFile()
              ? null
              : indexes.computeIfAbsent(tracked, Tracked::entries).get(tracked.nameOf(file.path()));
      if (entry != null && isUnchanged(file, entry)) {
        candidates.add(new Candidate(file, entry.blob()));
      }
    }
    int parts =
        Math.min(
            Runtime.getRuntime().availableProcessors(), 1 + candidates.size() / FILES_PER_PROCESS);
    List<List<Candidate>> shares = new ArrayList<>();
    for (int part = 0; part < parts && !candidates.isEmpty(); part++) {
      shares.add(
          candidates.subList(
              candidates.size() / parts * part,
              part == parts - 1 ? candidates.size() : candidates.size() / parts * (part + 1)));
    }
    shares.parallelStream().forEach(this::confirm);
  }

  private boolean isUnchanged(NewFile file, GitIndex.Entry entry) {
    if (file.stat().stamp()
        == Stat.stamp(entry.changed(), entry.modified(), entry.inode(), entry.size())) {
      return true;
    }
    abort.check();
    try {
      return entry.size() == file.stat().size()
          && Contents.idOf(file.path()) == Contents.idOf(entry.blob());
    } catch (IOException e) {
      return false;
    }
  }

  private void confirm(List<Candidate> candidates) {
    StringBuilder question = new StringBuilder();
    candidates.forEach(candidate -> question.append(candidate.blob()).append('\n'));
    List<String> sizes;
    try {
      sizes =
          archive
              .run(
                  abort,
                  question.toString(),
                  2 * question.length(),
                  "cat-file",
                  "--buffer",
                  "--batch-check=%(objectsize)")
              .output()
              .lines()
              .toList();
    } catch (IOException noGit) {
      return; // Then the files are copied.
    }
    for (int i = 0; i < sizes.size() && sizes.size() == candidates.size(); i++) {
      NewFile file = candidates.get(i).file();
      if (sizes.get(i).equals(Long.toString(file.stat().size()))) {
        file.node()
            .settle(Version.file(file.stat().mode(), Contents.idOf(candidates.get(i).blob())), 0);
      }
    }
  }
}
