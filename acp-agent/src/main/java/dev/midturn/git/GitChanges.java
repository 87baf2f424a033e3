package dev.midturn.git;

import dev.midturn.concurrent.Daemons;
import dev.midturn.git.Git.Answer;
import dev.midturn.port.AbortSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Asks git what has changed in a folder, staged or not, and adds the files that it does not track.
 * The agent may have written the repository's config, so no program that this names is run.
 */
public record GitChanges(Path folder, Git git, TextReader reader, AbortSignal abort) {
  /** Reads a new file. */
  @FunctionalInterface
  public interface TextReader {
    /** Empty if it is no text. */
    Optional<String> read(Path file) throws IOException;
  }

  private static final int MAX_OUTPUT_BYTES = 8 << 20;
  private static final int MAX_NEW_FILE_BYTES = 256 << 10;
  private static final int MAX_NEW_FILES_READ = 200;
  private static final Duration TIMEOUT = Duration.ofSeconds(20);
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

  private Answer head() {
    Answer head = git("rev-parse", "--verify", "--quiet", "HEAD");
    return head.status() == 0 ? head : git("hash-object", "-t", "tree", "/dev/null");
  }

  /** What others have added to {@code base} since is no part of this work. */
  private Answer forkPoint(String base) {
    Answer common = git("merge-base", "--end-of-options", base, "HEAD");
    if (common.status() != 0) {
      throw new IllegalStateException(
          base + " is no branch, tag or commit that shares history with HEAD.");
    }
    return common;
  }

  private String diff(Answer base) {
    Answer diff =
        git(
            withoutOwnFilters(),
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

  /** Filters of the user's own config, such as Git LFS, stay. */
  private Map<String, String> withoutOwnFilters() {
    Map<String, String> overrides = new LinkedHashMap<>();
    String[] fields =
        git("config", "-z", "--show-scope", "--name-only", "--get-regexp", "^filter\\.")
            .output()
            .split("\0", -1);
    for (int i = 0; i + 1 < fields.length; i += 2) {
      if (fields[i].equals("local") || fields[i].equals("worktree")) {
        overrides.put(fields[i + 1], "");
      }
    }
    return overrides;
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
          .read(file)
          .map(text -> text.lines().map(line -> "+" + line).toList())
          .orElse(List.of("(not Unicode text)"));
    } catch (IOException | InvalidPathException e) {
      return List.of("(cannot be read)");
    }
  }

  private Answer git(String... arguments) {
    return git(Map.of(), arguments);
  }

  private Answer git(Map<String, String> config, String... arguments) {
    AbortSignal timeout = new AbortSignal();
    Daemons.after(TIMEOUT, timeout::raise);
    try (AbortSignal.Registration onAbort = abort.onRaise(timeout::raise)) {
      return git.withConfig(config).run(timeout, "", MAX_OUTPUT_BYTES, arguments);
    } catch (AbortSignal.Aborted e) {
      abort.check();
      throw new IllegalStateException("git took too long. `!git diff HEAD` has more time.", e);
    } catch (Git.TooMuchOutput e) {
      throw new IllegalStateException(
          "The changes are over the limit of 8 MiB. `!git diff --stat HEAD` sums them up.", e);
    } catch (IOException e) {
      throw new IllegalStateException("This needs git: " + e.getMessage(), e);
    }
  }
}
