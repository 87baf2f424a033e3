package dev.midturn.checkpoint.undo;

import static java.util.Objects.requireNonNull;

import dev.midturn.checkpoint.archive.Contents;
import dev.midturn.checkpoint.archive.Recording;
import dev.midturn.checkpoint.record.Roots;
import dev.midturn.checkpoint.tree.Change;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.port.Checkpoints.Difference;
import dev.midturn.protocol.content.ToolCallContent;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads the versions of each file before and after some recordings, for a person to look at. */
final class Comparer {
  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final int MAX_TOTAL_CHARS = 8 << 20;
  private static final int RUNNABLE = 0100;

  /** A version that cannot be shown. The message says why. */
  private static final class Unshown extends Exception {
    Unshown(String why) {
      super(why, null, false, false);
    }
  }

  private final Roots roots;
  private final Contents contents;
  private final Retriever retriever;
  private long charsRead;

  Comparer(Roots roots, Contents contents, Retriever retriever) {
    this.roots = roots;
    this.contents = contents;
    this.retriever = retriever;
  }

  /** Folders and git's own files are left out. */
  List<Difference> compare(List<Recording> recordings) throws IOException {
    Map<Path, Change> overall = new TreeMap<>();
    for (Recording recording : recordings) {
      recording.changes().forEach(change -> overall.merge(change.path(), change, Comparer::joined));
    }
    GitFolders git = new GitFolders();
    List<Difference> differences = new ArrayList<>();
    for (Change change : overall.values()) {
      if (!change.before().equals(change.after())
          && (isFile(change.before()) || isFile(change.after()))
          && git.around(change.path()).isEmpty()) {
        differences.add(difference(change));
      }
    }
    return differences;
  }

  /** If the second does not start where the first has ended, somebody else came in between. */
  private static Change joined(Change first, Change second) {
    boolean own = first.own() && second.own() && first.after().equals(second.before());
    return new Change(first.path(), first.before(), second.after(), own);
  }

  private Difference difference(Change change) throws IOException {
    String name = roots.shown(change.path());
    List<String> remarks = remarksOn(change);
    try {
      String before = text(change.path(), change.before());
      String after = text(change.path(), change.after());
      return new Difference(name, new ToolCallContent.Diff(name, before, after), remarks);
    } catch (Unshown e) {
      remarks.add(requireNonNull(e.getMessage()));
      return new Difference(name, null, remarks);
    }
  }

  private static List<String> remarksOn(Change change) {
    List<String> remarks = new ArrayList<>();
    Version before = change.before();
    Version after = change.after();
    if (!isFile(before) || !isFile(after)) {
      remarks.add(isFile(after) ? "new" : "deleted");
    } else if ((before.mode() & RUNNABLE) != (after.mode() & RUNNABLE)
        || before.id() == after.id()) {
      remarks.add("mode %o, was %o".formatted(after.mode(), before.mode()));
    }
    if (before.kind() == Version.Kind.LINK || after.kind() == Version.Kind.LINK) {
      remarks.add("a link");
    }
    if (!change.own()) {
      remarks.add("some of this may be somebody else's work");
    }
    return remarks;
  }

  private String text(Path path, Version version) throws IOException, Unshown {
    if (!isFile(version)) {
      return "";
    } else if (charsRead > MAX_TOTAL_CHARS) {
      throw new Unshown("not shown: the files before it fill the limit of 8 MiB");
    } else if (!version.hasContent() || !retriever.retrieve(path, version)) {
      throw new Unshown("its content was not recorded");
    }
    Path kept = contents.fileOf(path, version);
    if (Files.size(kept) > MAX_FILE_BYTES) {
      throw new Unshown("over 1 MiB");
    }
    try {
      String text = Files.readString(kept);
      charsRead += text.length();
      if (text.indexOf('\0') < 0) {
        return text;
      }
    } catch (CharacterCodingException e) {
      // It is as little to be shown as a text with a NUL.
    }
    throw new Unshown("not UTF-8 text");
  }

  private static boolean isFile(Version version) {
    return version.hasContent() || version.kind() == Version.Kind.UNREAD_FILE;
  }
}
