package dev.midturn.tool.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.tool.file.BlobIds;
import dev.midturn.tool.file.GitRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The versions of auto-run files that no command of this session can have made up: those that were
 * in place before a command, those that the user allowed, and those in the commits that existed
 * before the first command. Later commits do not count, as a command can make them.
 */
final class KnownVersions {
  private record Version(Path file, String blob) {}

  private final HostPrograms programs;
  private final Set<Version> seen = ConcurrentHashMap.newKeySet();
  private final Set<Path> alwaysAllowed = ConcurrentHashMap.newKeySet();

  /** The ids of each repository's branches, tags and stashes, one a line. */
  private final Map<GitRepository, String> tips = new ConcurrentHashMap<>();

  private final AtomicBoolean commitsNoted = new AtomicBoolean();

  KnownVersions(HostPrograms programs) {
    this.programs = programs;
  }

  /** Takes note of the commits of the repositories around {@code roots}, the first time only. */
  void beforeCommand(List<Path> roots) {
    if (commitsNoted.getAndSet(true)) {
      return;
    }
    for (Path root : roots) {
      GitRepository repository = GitRepository.around(root);
      try {
        if (repository != null) {
          byte[] ids =
              programs.git(repository.root(), "rev-list", "--no-walk", "--all", "--ignore-missing");
          tips.put(repository, new String(ids, UTF_8));
        }
      } catch (IOException e) {
        // Then no commit vouches for anything, and the user is asked.
      }
    }
  }

  void add(Path file, byte[] content) {
    seen.add(new Version(file, BlobIds.of(content, true)));
  }

  void allowAnyVersion(Path file) {
    alwaysAllowed.add(file);
  }

  boolean wasSeen(Path file, byte[] content) {
    return alwaysAllowed.contains(file)
        || seen.contains(new Version(file, BlobIds.of(content, true)));
  }

  boolean isCommitted(Path file, byte[] content) {
    for (Map.Entry<GitRepository, String> commits : tips.entrySet()) {
      GitRepository repository = commits.getKey();
      if (file.startsWith(repository.root()) && !commits.getValue().isEmpty()) {
        for (String blob : BlobIds.ofCheckout(content, repository.usesSha256())) {
          if (holds(repository, commits.getValue(), file, blob)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private boolean holds(GitRepository repository, String commits, Path file, String blob) {
    try {
      return programs.gitWithInput(
                  repository.root(),
                  commits,
                  "log",
                  "--stdin",
                  "-1",
                  "--format=%H",
                  "-m",
                  "--root",
                  "--full-history",
                  "--no-patch",
                  "--no-show-signature",
                  "--no-ext-diff",
                  "--no-textconv",
                  "--find-object=" + blob,
                  "--",
                  repository.root().relativize(file).toString())
              .length
          > 0;
    } catch (IOException e) {
      return false;
    }
  }
}
