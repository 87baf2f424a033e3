package dev.midturn.tool.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Objects.requireNonNull;

import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.tool.process.Questions;
import dev.midturn.tool.sandbox.AutoRunSnapshot.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts back what a command did to the files that editors, shells and git run by themselves, until
 * the user allows it. They cannot simply be read-only, or switching branches would be half done.
 */
record AutoRunCheck(Path root, KnownVersions known, WorkspaceCache cache, Questions questions) {
  private static final int MAX_LOOKUPS = 200;
  private static final int MAX_DIFFS = 20;
  private static final int MAX_DIFF_BYTES = 50_000;

  /** {@code before} is null for a new file. */
  record Change(Path file, @Nullable Version before, Version after) {}

  /** The new and changed files that nothing vouches for. A deleted file runs nothing. */
  List<Change> changes(AutoRunSnapshot before, AutoRunSnapshot after) {
    List<Change> changes = new ArrayList<>();
    int lookups = 0;
    for (Map.Entry<Path, Version> entry : after.files().entrySet()) {
      Path file = entry.getKey();
      Version old = before.files().get(file);
      Version now = entry.getValue();
      boolean same =
          old != null
              && old.link() == now.link()
              && old.whole() == now.whole()
              && Arrays.equals(old.content(), now.content());
      if (!same
          && !(now.whole()
              && (known.wasSeen(file, now.content())
                  || (lookups++ < MAX_LOOKUPS && known.isCommitted(file, now.content()))))) {
        changes.add(new Change(file, old, now));
      }
    }
    return changes;
  }

  /**
   * Puts {@code changes} back, and makes them again if the user allows it. Returns what to tell the
   * user and the model if they stay undone, and otherwise nothing.
   */
  String putBackUnlessAllowed(List<Change> changes) throws IOException {
    if (changes.isEmpty()) {
      return "";
    }
    // The user may have saved one of them while the command ran, so no version is thrown away.
    Path kept = cache.newPutBackFolder();
    for (Change change : changes) {
      Path copy = copyOf(change, kept);
      Files.createDirectories(requireNonNull(copy.getParent()));
      AutoRunSnapshot.reopen(requireNonNull(change.file().getParent()));
      Files.move(change.file(), copy);
      restore(change.file(), change.before());
    }
    Tool.Consent consent =
        questions.ask(question(changes), "commands to change these files in this session");
    if (consent == Tool.Consent.REFUSED || consent == Tool.Consent.UNANSWERED) {
      return "A command changed %s, which other programs run by themselves. That was put back, since %s. The changed versions are in %s."
          .formatted(
              names(changes),
              consent == Tool.Consent.REFUSED ? "the user did not allow it" : "nobody allowed it",
              kept);
    }
    for (Change change : changes) {
      Files.copy(
          copyOf(change, kept), change.file(), REPLACE_EXISTING, COPY_ATTRIBUTES, NOFOLLOW_LINKS);
      known.add(change.file(), change.after().content());
      if (consent == Tool.Consent.ALWAYS) {
        known.allowAnyVersion(change.file());
      }
    }
    return "";
  }

  String names(List<Change> changes) {
    return FileNames.list(changes.stream().map(Change::file).toList(), root);
  }

  private Path copyOf(Change change, Path kept) {
    Path file = change.file();
    return kept.resolve((file.startsWith(root) ? root : Path.of("/")).relativize(file));
  }

  private static void restore(Path file, @Nullable Version version) throws IOException {
    if (version != null && version.link()) {
      Files.createSymbolicLink(file, Path.of(new String(version.content(), UTF_8)));
    } else if (version != null) {
      Files.write(file, version.content(), StandardOpenOption.CREATE_NEW);
      Files.setPosixFilePermissions(file, version.mode());
    }
  }

  private Tool.Preview question(List<Change> changes) {
    List<ToolCallContent> diffs = new ArrayList<>();
    for (Change change : changes.subList(0, Math.min(changes.size(), MAX_DIFFS))) {
      Version before = change.before();
      diffs.add(
          new ToolCallContent.Diff(
              change.file().toString(),
              before == null ? null : text(before),
              text(change.after())));
    }
    return new Tool.Preview(
        "Keep a command's change to " + names(changes) + ", which other programs run by themselves",
        ToolKind.EDIT,
        List.of(),
        diffs);
  }

  private static String text(Version version) {
    String text = new String(version.content(), UTF_8);
    if (!version.whole() || version.content().length > MAX_DIFF_BYTES || text.contains("\0")) {
      return "(too large to show, or not text)\n";
    }
    return version.link() ? "(a link to " + text + ")\n" : text;
  }
}
