package dev.midturn.cli;

import static java.util.stream.Collectors.joining;

import dev.midturn.config.ConfigException;
import dev.midturn.git.Git;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Printable;
import dev.midturn.port.Workspace;
import dev.midturn.tool.file.GitRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** A mixin for the commands that open a session of their own: where it works. */
final class FolderOptions {
  private static final DateTimeFormatter NAME = DateTimeFormatter.ofPattern("MMdd-HHmmss");
  private static final int MAX_GIT_OUTPUT = 1 << 20;

  @Option(
      names = "--add-dir",
      paramLabel = "DIR",
      description = "Let the tools use this folder too. It can be repeated.")
  private List<Path> additional = List.of();

  @Option(
      names = "--worktree",
      description =
          "Work in a new git work tree beside this one, on a branch from the last commit.")
  private boolean worktree;

  boolean isGiven() {
    return worktree || !additional.isEmpty();
  }

  /** Makes the work tree, if one is wanted. */
  Workspace workspace() throws IOException {
    List<Path> more = new ArrayList<>();
    for (Path folder : additional) {
      if (!Files.isDirectory(folder)) {
        throw new ConfigException("--add-dir " + folder + " is not a folder");
      }
      more.add(folder.toRealPath());
    }
    Path here = Path.of("").toAbsolutePath();
    return Workspace.at(worktree ? addWorkTree(here) : here).withAdditionalRoots(more);
  }

  /** The shell line that runs {@code command} in {@code workspace} again. */
  String commandLine(String command, Workspace workspace) {
    return (worktree ? "cd " + ShellWords.quote(workspace.root()) + " && " : "")
        + command
        + workspace.additionalRoots().stream()
            .map(folder -> " --add-dir " + ShellWords.quote(folder))
            .collect(joining());
  }

  /** Returns the place of {@code here} in the new work tree. */
  private static Path addWorkTree(Path here) throws IOException {
    GitRepository repository = GitRepository.around(here);
    if (repository == null) {
      throw new ConfigException("--worktree needs a git repository, and " + here + " is in none");
    }
    Path top = repository.root();
    String name =
        NAME.format(LocalDateTime.now(ZoneId.systemDefault()))
            + "-"
            + ProcessHandle.current().pid();
    Path tree = top.resolveSibling(top.getFileName() + "-" + name);
    String[] add = {"worktree", "add", "-b", "midturn/" + name, tree.toString(), "HEAD"};
    if (new Git(top, List.of(top), System.getenv())
            .run(new AbortSignal(), "", MAX_GIT_OUTPUT, add)
            .status()
        != 0) {
      throw new IOException(
          "git made no work tree. This says why: git "
              + Stream.of(add).map(ShellWords::quote).collect(joining(" ")));
    }
    System.err.println(
        "Working in " + Printable.of(tree.toString()) + ", on the new branch midturn/" + name);
    return Files.createDirectories(tree.resolve(top.relativize(here)));
  }
}
