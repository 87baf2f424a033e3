package dev.midturn.checkpoint.undo;

import dev.midturn.checkpoint.archive.Contents;
import dev.midturn.checkpoint.archive.Recording;
import dev.midturn.checkpoint.record.Differences;
import dev.midturn.checkpoint.tree.Change;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.git.Git;
import dev.midturn.io.Programs;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Checkpoints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the snapshots that 0.2.0 took, which are trees in a git repository of its own. */
record OldSnapshots(Path repository, Git git, Disk disk) {
  private static final int MAX_OUTPUT_BYTES = 64 << 20;

  boolean exist() {
    return Files.exists(repository.resolve("HEAD"));
  }

  /** Empty if the snapshots are gone. 0.2.0 did not tell edits from commands. */
  Optional<Recording> read(Checkpoints.Between between) throws IOException {
    if (!exist()) {
      return Optional.empty();
    }
    Programs.Result diff =
        git.run(
            new AbortSignal(),
            "",
            MAX_OUTPUT_BYTES,
            "diff-tree",
            "-r",
            "-t",
            "--raw",
            "-z",
            "--no-renames",
            between.span().before(),
            between.span().after());
    if (diff.status() != 0) {
      return Optional.empty();
    }
    List<Change> changes = parse(diff.output());
    Set<Long> left = changes.stream().map(it -> it.before().id()).collect(Collectors.toSet());
    long began = Stat.nanos(between.began());
    changes.replaceAll(
        change -> {
          boolean onlyVisible =
              change.before().isAbsent()
                  && change.after().hasContent()
                  && !left.contains(change.after().id())
                  && !Differences.isBornSince(change.path(), began);
          return onlyVisible || between.interrupted() ? change.disowned() : change;
        });
    return Optional.of(new Recording(Checkpoints.Cause.COMMAND, began, began, changes));
  }

  /** Each change is ":MODE MODE OBJECT OBJECT STATUS" and a name. */
  private List<Change> parse(String output) throws IOException {
    Path workTree = Path.of(Files.readString(repository.resolve("work-tree")));
    String[] records = output.split("\0", -1);
    List<Change> changes = new ArrayList<>();
    for (int i = 0; i + 1 < records.length; i += 2) {
      String[] fields = records[i].substring(1).split(" ", -1);
      Path path = workTree.resolve(records[i + 1]);
      Version before = version(path, fields[0], fields[2]);
      Version after = version(path, fields[1], fields[3]);
      if (!before.equals(after) && !path.endsWith(".midturn")) {
        changes.add(new Change(path, before, after, true));
      }
    }
    return changes;
  }

  /** Git knows only whether a file can be run, so the other bits are those that it has now. */
  private Version version(Path path, String gitMode, String object) throws IOException {
    Stat now = disk.stat(path);
    int mode = now != null && now.isFile() ? now.mode() : 0644;
    long id = Contents.idOf(object);
    return switch (gitMode) {
      case "000000" -> Version.ABSENT;
      case "040000" -> Version.folder(now != null && now.isFolder() ? now.mode() : 0755);
      case "120000" -> Version.link(id);
      case "100644" -> Version.file((mode & 0100) == 0 ? mode : mode & ~0111, id);
      case "100755" -> Version.file((mode & 0100) != 0 ? mode : mode | (mode & 0444) >> 2, id);
      default -> new Version(Version.Kind.UNREAD_FILE, 0, id);
    };
  }
}
