package dev.midturn.checkpoint.undo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.checkpoint.record.Roots;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.git.ObjectFiles;
import dev.midturn.io.Folders;
import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.file.Places;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What an undo may do inside the folder of one git repository. HEAD, the branches and the index
 * only make sense together, so they go back together. If somebody has used git since, they stay,
 * and only history that has gone missing comes back.
 */
final class GitRules {
  private static final String SUBMODULE = "(?:modules/.+?/)*";
  private static final Pattern OBJECTS = Pattern.compile(SUBMODULE + "(?:lfs/)?objects(?:/.*)?");
  private static final Pattern REFS =
      Pattern.compile(SUBMODULE + "(?:logs|(?:logs/)?refs(?:/.*)?)");

  /** An editor's fetch in the background changes the remote branches, and is no use of git. */
  private static final Pattern STATE =
      Pattern.compile(
          "(?!(?:.*/)?refs/remotes/)(?:.*/)?(?:HEAD|index|packed-refs|refs/.*|reftable/.*)");

  private static final String PACKED_REFS = "packed-refs";
  private static final String SYMBOLIC = "ref: ";

  private final Path folder;
  private final List<Step> steps;

  /** The branches that other work trees have checked out, and the folders of those work trees. */
  private final Set<String> othersBranches = new HashSet<>();

  private final Set<Path> othersFolders = new HashSet<>();
  private final Set<Path> ownFolders = new HashSet<>();

  GitRules(Path folder, List<Step> steps) {
    this.folder = folder;
    this.steps = steps;
  }

  /**
   * Narrows the steps, and returns those that are worth the user's attention if they fall short.
   */
  List<Step> apply(Roots roots) throws IOException {
    findWorkTrees(roots);
    List<Step> own = new ArrayList<>();
    List<Step> restoreOnly = new ArrayList<>();
    steps.forEach(step -> (isAnotherWorkTrees(step) ? restoreOnly : own).add(step));
    boolean wasMadeByAgent =
        own.stream()
            .anyMatch(
                step -> step.path.equals(folder) && step.now.isFolder() && step.target.isAbsent());
    boolean usedSince =
        own.stream()
            .filter(step -> !step.now.isFolder() && !step.original.isFolder())
            .anyMatch(step -> step.fallsShort() && (wasMadeByAgent || is(STATE, step)));
    if (usedSince || (wasMadeByAgent && holdsMoreThan(own))) {
      restoreOnly.addAll(own);
    } else if (!wasMadeByAgent) {
      // A later commit may need any object, and a lock that came back would block git.
      own.stream()
          .filter(
              step -> isLock(step) || (is(OBJECTS, step) && step.target.isAbsent() && !mayGo(step)))
          .forEach(Step::leaveAlone);
    }
    restoreOnlyWhatIsMissing(restoreOnly);
    return own.stream()
        .filter(step -> !isLock(step))
        .filter(
            step ->
                is(STATE, step)
                    || name(step).equals("config")
                    || step.target.isAbsent()
                    || step.original.equals(Version.GIT_OBJECT))
        .toList();
  }

  /** Whether a repository that the agent made has files that the agent did not make. */
  private boolean holdsMoreThan(List<Step> own) throws IOException {
    Set<Path> known = new HashSet<>();
    own.forEach(step -> known.add(step.path));
    try (var files = Files.walk(folder)) {
      return !files.allMatch(known::contains);
    }
  }

  private void restoreOnlyWhatIsMissing(List<Step> chosen) throws IOException {
    boolean packedRefsGoBack =
        chosen.stream().anyMatch(step -> name(step).equals(PACKED_REFS) && step.changesAnything());
    String packed = packedRefsGoBack ? "" : text(folder.resolve(PACKED_REFS));
    for (Step step : chosen) {
      // A branch whose file is missing may only have been packed, perhaps at a later commit.
      boolean missing =
          (step.now.isAbsent() || step.target.equals(Version.GIT_OBJECT))
              && !isLock(step)
              && (is(OBJECTS, step) || is(REFS, step))
              && !packed.contains(" " + name(step) + "\n");
      if (!missing && !(name(step).equals(PACKED_REFS) && !step.target.isAbsent())) {
        step.leaveAlone();
      }
    }
  }

  private void findWorkTrees(Roots roots) throws IOException {
    List<Path> workFolders = roots.workFolders();
    for (Path workFolder : workFolders) {
      GitRepository repository = GitRepository.around(workFolder);
      if (repository != null) {
        ownFolders.add(Places.realOrSame(repository.gitFolder()));
      }
    }
    List<Path> all = new ArrayList<>(List.of(folder));
    if (Files.isDirectory(folder.resolve("worktrees"))) {
      all.addAll(Folders.list(folder.resolve("worktrees")));
    }
    for (Path gitFolder : all) {
      Path place = gitFolder.resolve(text(gitFolder.resolve("gitdir")).strip()).normalize();
      String head = text(gitFolder.resolve("HEAD")).strip();
      if (workFolders.stream().anyMatch(place::startsWith)) {
        ownFolders.add(gitFolder);
      } else if (!head.isEmpty() && !ownFolders.contains(gitFolder)) {
        othersFolders.add(gitFolder);
        othersBranches.add(head.replace(SYMBOLIC, ""));
      }
    }
  }

  /** People and agents work there at the same time, and what they do shows up here. */
  private boolean isAnotherWorkTrees(Step step) {
    String name = name(step);
    if (name.startsWith("worktrees/")) {
      return othersFolders.contains(folder.resolve(Path.of(name).subpath(0, 2)));
    } else if (othersBranches.contains(name.replaceFirst("^logs/", ""))) {
      return true;
    }
    boolean shared =
        is(OBJECTS, step) || is(REFS, step) || name.equals(PACKED_REFS) || name.equals("worktrees");
    return othersFolders.contains(folder) && !shared && !step.now.isAbsent();
  }

  private boolean is(Pattern kind, Step step) {
    return kind.matcher(name(step)).matches();
  }

  /** A damaged object is of no use, and git makes its graph of commits anew. */
  private boolean mayGo(Step step) {
    return step.now.kind() == Version.Kind.FILE
        && (name(step).endsWith("info/commit-graph")
            || (ObjectFiles.isNamedAsOne(step.path)
                && !ObjectFiles.isIntact(step.path, step.path)));
  }

  private boolean isLock(Step step) {
    return name(step).endsWith(".lock");
  }

  private String name(Step step) {
    return folder.relativize(step.path).toString();
  }

  private static String text(Path file) throws IOException {
    return Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
  }
}
