package dev.midturn.tool.prompt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Markdown;
import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.file.Places;
import dev.midturn.tool.process.ProcessLauncher;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tells the model which files had uncommitted changes before it began, so that it neither reverts
 * nor commits the user's work. Git runs while the first request is out, and the list goes with the
 * second.
 */
public final class UncommittedFiles {
  private static final int MAX_FILES = 50;
  private static final int MAX_OUTPUT_BYTES = 1 << 20;
  private static final int WAIT_SECONDS = 2;
  private static final int GIT_SECONDS = 10;
  private static final String UNKNOWN =
      "The user may have uncommitted changes: `git status` gave no answer in time. Run it before you revert, stash or commit.";

  private final Path workspace;
  private final ProcessLauncher launcher;

  /** It gives "" if there is nothing to tell. */
  private @Nullable CompletableFuture<String> listing;

  private AbortSignal turn = new AbortSignal();
  private volatile @Nullable String note;
  private volatile boolean told;

  public UncommittedFiles(Path workspace, ProcessLauncher launcher) {
    this.workspace = workspace;
    this.launcher = launcher;
  }

  /** Starts git at the first turn. It does not block. */
  public void turnStarted(AbortSignal abort) {
    turn = abort;
    if (listing == null) {
      CompletableFuture<String> started = new CompletableFuture<>();
      listing = started;
      Daemons.start("git-status", () -> started.complete(list()));
    }
  }

  /** Waits briefly for git, because from now on the model's own changes would be listed too. */
  public void beforeCalls() {
    if (note == null && listing != null) {
      try {
        note = turn.await(listing.completeOnTimeout(UNKNOWN, WAIT_SECONDS, TimeUnit.SECONDS));
      } catch (AbortSignal.Aborted e) {
        // No call runs after a cancel, so the next response can wait again.
      }
    }
  }

  public Optional<String> news() {
    String known = note;
    if (known == null || known.isEmpty() || told) {
      return Optional.empty();
    }
    told = true;
    return Optional.of(known);
  }

  public void retell() {
    told = false;
  }

  private String list() {
    try {
      List<String> files =
          GitRepository.around(Places.realOrSame(workspace)) == null ? List.of() : status();
      if (files.isEmpty()) {
        return "";
      }
      return "These files had uncommitted changes when this session was opened (`git status --short`)."
          + " They may be the user's own work: keep them, and leave them out of commits unless asked.\n"
          + Markdown.fenced(String.join("\n", files.subList(0, Math.min(files.size(), MAX_FILES))))
          + (files.size() > MAX_FILES ? "\nThere are more." : "");
    } catch (IOException e) {
      return ""; // Without a working git, the model cannot revert or commit anything either.
    }
  }

  /** Nobody is asked, so each program that a repository's settings could have git run is off. */
  private List<String> status() throws IOException {
    List<String> arguments = new ArrayList<>(List.of("--no-optional-locks"));
    List<String> settings =
        new ArrayList<>(List.of("core.fsmonitor=", "core.quotePath=false", "color.status=false"));
    for (String filter : git(List.of("config", "--name-only", "--get-regexp", "^filter\\."))) {
      if (filter.contains("=") || !filter.matches("[ -~]+")) {
        throw new IOException("a filter cannot be turned off");
      }
      settings.add(filter + "=");
    }
    settings.forEach(setting -> arguments.addAll(List.of("-c", setting)));
    arguments.addAll(
        List.of("status", "--short", "--no-branch", "--no-renames", "--ignore-submodules=dirty"));
    return git(arguments);
  }

  private List<String> git(List<String> arguments) throws IOException {
    String program = launcher.find("git", "/usr/bin");
    if (program == null) {
      throw new IOException("git is not installed");
    }
    List<String> command = new ArrayList<>(List.of(program));
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(workspace.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    Map<String, String> env = builder.environment();
    env.clear();
    launcher
        .environment()
        .ofCommand()
        .forEach(
            (name, value) -> {
              if (name.matches("HOME|XDG_CONFIG_HOME|GIT_CONFIG_GLOBAL")) {
                env.put(name, value);
              }
            });
    env.put("GIT_ALLOW_PROTOCOL", "none"); // A partial clone would fetch what it lacks.
    Process git = builder.start();
    CompletableFuture.delayedExecutor(GIT_SECONDS, TimeUnit.SECONDS).execute(git::destroy);
    try {
      byte[] output = git.getInputStream().readNBytes(MAX_OUTPUT_BYTES);
      if (output.length == MAX_OUTPUT_BYTES && arguments.contains("config")) {
        throw new IOException("there are too many filters");
      }
      return new String(output, UTF_8).lines().toList();
    } finally {
      git.destroy();
    }
  }
}
