package dev.midturn.tool.sandbox;

import dev.midturn.io.Folders;
import dev.midturn.io.OwnerOnly;
import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.file.Places;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/**
 * What the sandbox keeps for one project from session to session, above all the home folder in
 * which its commands' tools have their caches. Projects do not share one, or a command in one could
 * plant a library for another. The work trees of one repository do.
 */
public record WorkspaceCache(Path folder) {
  private static final Duration KEPT_UNUSED = Duration.ofDays(30);

  public static WorkspaceCache of(Path cacheDir, Path workspace) {
    return new WorkspaceCache(
        cacheDir.resolve("sandbox").resolve(Folders.digestOf(projectOf(workspace))));
  }

  /** The folder that stands for a workspace and for all work trees that are linked with it. */
  public static Path projectOf(Path workspace) {
    GitRepository repository = new GitRepository(Places.realOrSame(workspace));
    if (!repository.isLinkedWorkTree()) {
      return repository.root();
    }
    Path common = Places.realOrSame(repository.commonFolder());
    return common.endsWith(".git") ? Objects.requireNonNull(common.getParent()) : common;
  }

  /** The fingerprints of files that look like secrets, but that the agent wrote. */
  public Path agentFiles() {
    return folder.resolve("agent-files");
  }

  Path mountLedger() {
    return folder.resolve("mount-points");
  }

  /** A new place for the versions of files that are put back. */
  Path newPutBackFolder() throws IOException {
    return Files.createTempDirectory(OwnerOnly.createFolder(folder.resolve("put-back")), "");
  }

  /** Creates the home folder if need be, marks it as in use, and returns its real path. */
  Path openHome() throws IOException {
    Path home = OwnerOnly.createFolder(folder.resolve("home")).toRealPath();
    Files.setLastModifiedTime(folder, FileTime.from(Instant.now()));
    return home;
  }

  /** Renames the caches that no session has opened for a month, and returns them for deletion. */
  List<Path> takeExpired() throws IOException {
    long oldest = Instant.now().minus(KEPT_UNUSED).toEpochMilli();
    List<Path> taken = new ArrayList<>();
    for (Path other : Folders.list(Objects.requireNonNull(folder.getParent()))) {
      Path expired = other.resolveSibling("expired-" + UUID.randomUUID());
      if (other.toFile().lastModified() < oldest && other.toFile().renameTo(expired.toFile())) {
        taken.add(expired);
      }
    }
    return taken;
  }
}
