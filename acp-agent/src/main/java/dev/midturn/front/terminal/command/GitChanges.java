package dev.midturn.front.terminal.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.front.terminal.editor.LocalFiles;
import dev.midturn.port.SearchPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Asks git what has changed in a folder, staged or not, and adds the files that it does not track.
 * The agent may have written the repository's config, so no program that this names is run.
 */
record GitChanges(LocalFiles files) {
  private static final int MAX_OUTPUT_BYTES = 8 << 20;
  private static final int MAX_NEW_FILE_BYTES = 256 << 10;
  private static final int MAX_NEW_FILES_READ = 200;
  private static final long TIMEOUT_SECONDS = 20;
  private static final Pattern FILE_START =
      Pattern.compile("^diff --git ", Pattern.MULTILINE | Pattern.UNIX_LINES);
  private static final Pattern REPEATS_THE_NAME =
      Pattern.compile("(?:index|---|\\+\\+\\+|rename to) .*");

  /** {@code lines} are those of a unified diff, without the header. */
  record FileChange(String name, List<String> lines) {}

  private record Answer(int status, String output) {}

  /**
   * @throws IllegalStateException with words for the user, if git cannot say
   */
  List<FileChange> read() {
    if (git("rev-parse", "--show-toplevel").status() != 0) {
      throw new IllegalStateException(
          "/diff needs a git repository, and git finds none that it can use in " + files.folder());
    }
    List<FileChange> changes = new ArrayList<>();
    FILE_START
        .splitAsStream(diff())
        .filter(part -> !part.isEmpty())
        .forEach(part -> changes.add(tracked(part)));
    String[] untracked =
        git("ls-files", "-z", "--others", "--exclude-standard").output().split("\0", -1);
    for (int i = 0; i < untracked.length - 1; i++) {
      changes.add(
          new FileChange(
              untracked[i] + " (untracked)",
              i < MAX_NEW_FILES_READ ? added(untracked[i]) : List.of("(not shown)")));
    }
    return changes;
  }

  private String diff() {
    Answer head = git("rev-parse", "--verify", "--quiet", "HEAD");
    Answer base = head.status() == 0 ? head : git("hash-object", "-t", "tree", "/dev/null");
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
      throw new IllegalStateException(
          "git diff failed, or took too long. `!git diff HEAD` says why.");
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
    return new FileChange(name, shown);
  }

  private List<String> added(String name) {
    try {
      Path file = files.folder().resolve(name);
      if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
        return List.of("(a link or a repository)");
      } else if (Files.size(file) > MAX_NEW_FILE_BYTES) {
        return List.of("(over 256 KiB)");
      }
      return files
          .text(file)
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
    Map<String, String> all = new LinkedHashMap<>(config);
    all.putAll(
        Map.of(
            "core.fsmonitor", "false", "core.hooksPath", "/dev/null", "core.quotePath", "false"));
    SearchPath programs =
        new SearchPath(System.getenv().getOrDefault("PATH", ""), List.of(files.folder()));
    String program =
        programs.find("git").orElseThrow(() -> new IllegalStateException("git is not installed"));
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of(program), Stream.of(arguments)).toList())
            .directory(files.folder().toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    Map<String, String> env = builder.environment();
    env.put("PATH", programs.toString());
    env.put("GIT_OPTIONAL_LOCKS", "0"); // The agent may be running git too.
    env.put("GIT_ALLOW_PROTOCOL", ""); // A partial clone would fetch, by a command of its config.
    // In variables, because a key with "=" in it cannot be given with -c.
    int count = 0;
    for (Map.Entry<String, String> setting : all.entrySet()) {
      env.put("GIT_CONFIG_KEY_" + count, setting.getKey());
      env.put("GIT_CONFIG_VALUE_" + count++, setting.getValue());
    }
    env.put("GIT_CONFIG_COUNT", String.valueOf(count));
    try {
      Process git = builder.start();
      CompletableFuture.delayedExecutor(TIMEOUT_SECONDS, TimeUnit.SECONDS).execute(git::destroy);
      byte[] output = git.getInputStream().readNBytes(MAX_OUTPUT_BYTES + 1);
      if (output.length > MAX_OUTPUT_BYTES) {
        git.destroy();
        throw new IllegalStateException(
            "The changes are over the limit of 8 MiB. `!git diff --stat HEAD` sums them up.");
      }
      return new Answer(git.onExit().join().exitValue(), new String(output, UTF_8));
    } catch (IOException e) {
      throw new IllegalStateException("/diff needs git: " + e.getMessage(), e);
    }
  }
}
