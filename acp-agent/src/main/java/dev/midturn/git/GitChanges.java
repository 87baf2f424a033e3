package dev.midturn.git;

import dev.midturn.io.Programs;
import dev.midturn.io.Programs.Result;
import dev.midturn.port.AbortSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/**
 * Asks git what has changed in a folder, staged or not, and adds the files that it does not track.
 * The agent may have written the repository's config, so no program that this names is run.
 *
 * @param reader gives the text of a new file, or nothing if it is no text
 */
public record GitChanges(
    Path folder, Git git, IOFunction<Path, Optional<String>> reader, AbortSignal abort) {

  private static final int MAX_OUTPUT_BYTES = 8 << 20;
  private static final int MAX_NEW_FILE_BYTES = 256 << 10;
  private static final int MAX_NEW_FILES_READ = 200;

  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  /** Filters of the user's own config, such as Git LFS, stay on. */
  private static final Set<String> REPOSITORY_SCOPES = Set.of("local", "worktree");

  private static final Pattern FILE_START =
      Pattern.compile("^diff --git ", Pattern.MULTILINE | Pattern.UNIX_LINES);
  private static final Pattern REPEATS_THE_NAME =
      Pattern.compile("(?:index|---|\\+\\+\\+|rename to) .*");

  /** {@code lines} are those of a unified diff, without the header. */
  public record FileChange(String path, boolean tracked, List<String> lines) {
    public String name() {
      return tracked ? path : path + " (untracked)";
    }
  }

  /**
   * The changes since the work parted from {@code base}, or with null since the last commit.
   *
   * @throws IllegalStateException with words for the user, if git cannot say
   */
  public List<FileChange> since(@Nullable String base) {
    try {
      return changesSince(base);
    } catch (Programs.TimedOut e) {
      throw new IllegalStateException("git took too long. `!git diff HEAD` has more time.", e);
    } catch (Programs.TooMuchOutput e) {
      throw new IllegalStateException(
          "The changes are over the limit of 8 MiB. `!git diff --stat HEAD` sums them up.", e);
    } catch (IOException e) {
      throw new IllegalStateException("git cannot be used: " + e.getMessage(), e);
    }
  }

  private List<FileChange> changesSince(@Nullable String base) throws IOException {
    if (git("rev-parse", "--show-toplevel").status() != 0) {
      throw new IllegalStateException(
          "This needs a git repository, and git finds none that it can use in " + folder);
    }
    List<FileChange> changes = new ArrayList<>();
    FILE_START
        .splitAsStream(diff(base == null ? head() : forkPoint(base)))
        .filter(part -> !part.isEmpty())
        .forEach(part -> changes.add(tracked(part)));
    String[] untracked =
        git("ls-files", "-z", "--others", "--exclude-standard").output().split("\0", -1);
    for (int i = 0; i < untracked.length - 1; i++) {
      changes.add(
          new FileChange(
              untracked[i],
              false,
              i < MAX_NEW_FILES_READ ? added(untracked[i]) : List.of("(not shown)")));
    }
    return changes;
  }

  private Result head() throws IOException {
    Result head = git("rev-parse", "--verify", "--quiet", "HEAD");
    return head.status() == 0 ? head : git("hash-object", "-t", "tree", "/dev/null");
  }

  /** What others have added to {@code base} since is no part of this work. */
  private Result forkPoint(String base) throws IOException {
    Result common = git("merge-base", "--end-of-options", base, "HEAD");
    if (common.status() != 0) {
      throw new IllegalStateException(
          base + " is no branch, tag or commit that shares history with HEAD.");
    }
    return common;
  }

  private String diff(Result base) throws IOException {
    Result diff =
        git.within(TIMEOUT)
            .withoutFilters(REPOSITORY_SCOPES::contains, abort)
            .run(
                abort,
                "",
                MAX_OUTPUT_BYTES,
                "diff",
                "--no-color",
                "--no-ext-diff",
                "--no-textconv",
                "--ignore-submodules=dirty",
                "--submodule=short",
                "--no-prefix",
                "--relative",
                base.output().strip(),
                "--");
    if (diff.status() != 0) {
      throw new IllegalStateException("git diff failed. `!git diff HEAD` says why.");
    }
    return diff.output();
  }

  private static FileChange tracked(String part) {
    List<String> lines = List.of(part.replace("\r\n", "\n").split("\n"));
    // The first line has the name twice, unless the file was renamed.
    String name = lines.get(0).substring(lines.get(0).length() / 2 + 1);
    List<String> shown = new ArrayList<>();
    boolean inHeader = true;
    for (String line : lines.subList(1, lines.size())) {
      inHeader &= !line.startsWith("@@");
      if (inHeader && line.startsWith("rename to ")) {
        name = line.substring("rename to ".length());
      }
      if (!inHeader || !REPEATS_THE_NAME.matcher(line).matches()) {
        shown.add(line);
      }
    }
    return new FileChange(name, true, shown);
  }

  private List<String> added(String name) {
    try {
      Path file = folder.resolve(name);
      if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
        return List.of("(a link or a repository)");
      } else if (Files.size(file) > MAX_NEW_FILE_BYTES) {
        return List.of("(over 256 KiB)");
      }
      return reader
          .apply(file)
          .map(text -> text.lines().map(line -> "+" + line).toList())
          .orElse(List.of("(not Unicode text)"));
    } catch (IOException | InvalidPathException e) {
      return List.of("(cannot be read)");
    }
  }

  private Result git(String... arguments) throws IOException {
    return git.within(TIMEOUT).run(abort, "", MAX_OUTPUT_BYTES, arguments);
  }
}
