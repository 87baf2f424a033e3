package dev.midturn.checkpoint;

import dev.midturn.checkpoint.FileChange.Version;
import dev.midturn.port.AbortSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Brings a repository's index up to date with a workspace. It does what {@code git add -A} would,
 * but within size limits, and also inside other repositories.
 */
final class IndexUpdater {
  private static final long MAX_FILE_MIB = 16;
  private static final int MAX_NEW_FILES = 200_000;
  private static final long MAX_NEW_MIB = 1024;

  private final Git git;
  private final Path workspace;
  private final Path ownData;

  /** Holds the tree of the index, and is gone while that changes. */
  private final Path treeFile;

  private long addedBytes;

  /** Nothing under {@code ownData} is recorded. */
  IndexUpdater(Git git, Path workspace, Path ownData) {
    this.git = git;
    this.workspace = workspace;
    this.ownData = ownData;
    this.treeFile = git.repository().resolve("tree");
  }

  /** Returns the id of the workspace's tree. */
  String scan(AbortSignal abort) throws IOException {
    Set<String> entered = new HashSet<>();
    while (update(entered, abort)) {
      abort.check();
    }
    if (Files.notExists(treeFile) || Files.size(treeFile) == 0) {
      Files.writeString(treeFile, git.run(abort, List.of(), "write-tree").strip());
    }
    return Files.readString(treeFile);
  }

  /** The size of the files that have been read into the repository. */
  long addedBytes() {
    return addedBytes;
  }

  void setEntries(List<String> entries, AbortSignal abort) throws IOException {
    changeIndex(entries, abort, "update-index", "--add", "--replace", "-z", "--index-info");
  }

  /** True if it has found another repository, whose files the next round will list. */
  private boolean update(Set<String> entered, AbortSignal abort) throws IOException {
    List<String> entries = new ArrayList<>();
    List<String> toRead = new ArrayList<>();
    int known = entered.size();
    long bytes = 0;
    for (FileChange change : changes(abort)) {
      String name = change.name();
      long size = change.deleted() || name.endsWith("/") ? 0 : sizeOf(git.file(name));
      if (git.file(name).startsWith(ownData)) {
        continue;
      }
      if (change.deleted()) {
        entries.add(Version.ABSENT.at(name));
      } else if (name.endsWith("/")) {
        // Git looks into another repository only if the index has something in that folder.
        if (entered.add(name)) {
          entries.add(Version.UNRECORDED.at(name + ".midturn"));
        }
      } else if (size <= MAX_FILE_MIB << 20) {
        toRead.add(name);
        bytes += size;
      } else if (!change.before().equals(Version.UNRECORDED)) {
        entries.add(Version.UNRECORDED.at(name));
      }
      if (toRead.size() > MAX_NEW_FILES || bytes > MAX_NEW_MIB << 20) {
        throw new IOException(
            String.format(
                Locale.ROOT,
                "over %,d files or %,d MiB are new and not ignored",
                MAX_NEW_FILES,
                MAX_NEW_MIB));
      }
    }
    addedBytes += bytes;
    setEntries(entries, abort);
    changeIndex(toRead, abort, "update-index", "--add", "--remove", "--replace", "-z", "--stdin");
    return entered.size() > known;
  }

  /** The two halves of {@code git status}, side by side. */
  private List<FileChange> changes(AbortSignal abort) throws IOException {
    String within = ":(top,literal)" + git.workTree().relativize(workspace);
    try (Git.Running changed =
            git.start(List.of(), "diff-files", "--raw", "-z", "--no-renames", "--", within);
        Git.Running added =
            git.start(
                List.of(), "ls-files", "--others", "--exclude-standard", "-z", "--", within)) {
      List<FileChange> changes = FileChange.parse(changed.output(abort, 0));
      for (String name : Git.records(added.output(abort, 0))) {
        changes.add(new FileChange(name, Version.ABSENT, Version.ABSENT, false));
      }
      return changes;
    }
  }

  private void changeIndex(List<String> records, AbortSignal abort, String... command)
      throws IOException {
    if (!records.isEmpty()) {
      Files.deleteIfExists(treeFile);
      git.run(abort, records, command);
    }
  }

  /** What git cannot read counts as endless, since it would fail the whole scan. */
  private static long sizeOf(Path file) {
    try {
      BasicFileAttributes attributes =
          Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      return attributes.isSymbolicLink() || (attributes.isRegularFile() && Files.isReadable(file))
          ? attributes.size()
          : Long.MAX_VALUE;
    } catch (IOException goneOrNamedInAnotherEncoding) {
      return 0;
    }
  }
}
