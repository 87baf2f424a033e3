package dev.midturn.tool.sandbox;

import dev.midturn.config.Settings;
import dev.midturn.io.Folders;
import dev.midturn.io.OwnerOnly;
import dev.midturn.port.AbortSignal;
import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.file.Places;
import dev.midturn.tool.file.SecretFiles;
import dev.midturn.tool.sandbox.FileRules.Access;
import dev.midturn.tool.sandbox.FolderSurvey.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out what the next command may see and change, from the disk as it is now. */
final class RulePlanner {
  /** What only root could read among the system's settings. */
  private static final List<String> SYSTEM_SECRETS =
      List.of("/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/ssh", "/etc/ssl/private");

  /**
   * The rules and the environment of one command.
   *
   * @param hidden the secrets in the workspace that it cannot read
   * @param masksTrackedFiles whether it finds git's version in the place of one of those
   */
  record Plan(
      FileRules rules,
      Map<String, String> variables,
      WorkspaceSurvey survey,
      List<Path> hidden,
      boolean masksTrackedFiles) {}

  private final Places places;
  private final Settings settings;
  private final SecretFiles secrets;
  private final Layout layout;
  private final HostPrograms programs;
  private final Map<String, String> variables;
  private final FolderSurvey workspaceFolders = new FolderSurvey();
  private final FolderSurvey otherFolders = new FolderSurvey();

  /** These are resolved once, so that a command cannot redirect one with a link. */
  private final List<Path> roots;

  private final List<Path> writable;
  private final List<Path> readable;

  RulePlanner(
      Places places, Settings settings, SecretFiles secrets, Layout layout, HostPrograms programs) {
    this.places = places;
    this.settings = settings;
    this.secrets = secrets;
    this.layout = layout;
    this.programs = programs;
    this.variables = programs.launcher().environment().ofCommand();
    this.roots = places.realRoots();
    this.writable = settings.sandboxWrite().stream().map(Places::realOrSame).toList();
    this.readable = settings.sandboxRead().stream().map(Places::realOrSame).toList();
  }

  synchronized WorkspaceSurvey survey(AbortSignal abort) {

    List<Path> shown = new ArrayList<>(roots);
    repositoriesAroundRoots().forEach(repository -> shown.add(repository.root()));
    shown.addAll(readable);
    List<Path> tops = Folders.outermost(unmoved(shown).filter(Files::isDirectory).toList());
    workspaceFolders.nextRound(layout.keeper().folder().resolve("barrier"), tops);
    List<Path> own = places.realOwnPaths();
    List<FolderSurvey.Find> finds = new ArrayList<>();
    for (Path top : tops) {
      finds.addAll(workspaceFolders.walk(top, folder -> !own.contains(folder), abort));
    }
    List<Path> secret =
        finds.stream()
            .filter(find -> find.kind() == Kind.SECRET)
            .map(find -> Places.realOrSame(find.path()))
            .distinct()
            .filter(file -> !readable.contains(file) && !secrets.isKnownToAgent(file))
            .toList();
    return new WorkspaceSurvey(tops, finds, secret);
  }

  void close() {
    workspaceFolders.close();
  }

  /** The secrets that are local settings of the workspace, by the names under which it has them. */
  List<Path> localSettings(WorkspaceSurvey survey) {
    return survey
        .all(Kind.SECRET)
        .filter(file -> SecretFiles.isLocalSettings(file) && isInWorkspace(file))
        .filter(file -> survey.secrets().contains(Places.realOrSame(file)))
        .filter(file -> isSettingsInSight(Places.realOrSame(file), survey))
        .toList();
  }

  /** The files and folders that other programs run by themselves. They need not exist. */
  List<Path> autoRunEntries(WorkspaceSurvey survey, List<GitRepository> repositories) {
    return Stream.of(
            survey.all(Kind.AUTO_RUN),
            places.programFolders().stream(),
            repositories.stream().flatMap(RepositoryRules::controlFilesInWorkTree))
        .flatMap(entries -> entries)
        .toList();
  }

  synchronized Plan plan(
      WorkspaceSurvey survey,
      boolean withLocalSettings,
      List<Path> skills,
      int proxyPort,
      AbortSignal abort)
      throws IOException {
    otherFolders.nextRound();
    FileRules rules = layout.baseRules();
    SYSTEM_SECRETS.forEach(path -> rules.hide(Path.of(path)));
    showWorkspace(survey, rules);
    showSkills(skills, rules, abort);
    Toolchains toolchains = new Toolchains(layout.userHome(), variables, rules);
    toolchains.reveal(otherFolders, abort);

    List<Path> hidden = new ArrayList<>(survey.secrets());
    if (withLocalSettings) {
      localSettings(survey).forEach(file -> hidden.remove(Places.realOrSame(file)));
    }
    ToolSettings tools = new ToolSettings(layout, toolchains);
    tools.copy(proxyPort);
    new GitSettings(layout, tools, toolchains, ignoreLines(hidden)).copy();
    Map<String, String> environment = Variables.of(variables, layout, rules, proxyPort);
    environment.putAll(tools.showCaches());

    for (GitRepository repository : survey.repositories()) {
      new RepositoryRules(repository, rules).guard();
      GitSettings.redact(
          Places.realOrSame(repository.commonFolder().resolve("config")), rules, layout);
    }
    // The workspace's own sockets are left to the system, which knows those that others listen on.
    survey.all(Kind.SOCKET).filter(it -> rules.at(it) != Access.WRITE).forEach(rules::hide);
    boolean masksTrackedFiles = false;
    for (Path file : hidden) {
      masksTrackedFiles |= hideSecret(file, rules);
    }
    tools.show();
    hideOwnFiles(rules);
    List<Path> unreadable =
        survey
            .all(Kind.SECRET)
            .filter(file -> isInWorkspace(file) && Files.isRegularFile(file))
            .filter(file -> !rules.isVisible(Places.realOrSame(file)))
            .toList();
    return new Plan(rules, environment, survey, unreadable, masksTrackedFiles);
  }

  private void showWorkspace(WorkspaceSurvey survey, FileRules rules) {
    unmoved(roots).forEach(rules::allowWriting);
    unmoved(writable).forEach(rules::allowWriting);
    survey.tops().forEach(rules::reveal);
    unmoved(readable).forEach(rules::reveal);
    // Commands also know these by the names that the user gave them, links and all.
    Stream.of(
            List.of(places.root(), places.userHome()),
            places.additionalRoots(),
            settings.sandboxWrite(),
            settings.sandboxRead())
        .flatMap(List::stream)
        .forEach(rules::follow);
    repositoriesAroundRoots()
        .forEach(repository -> new RepositoryRules(repository, rules).openFolderElsewhere());
  }

  private void showSkills(List<Path> skills, FileRules rules, AbortSignal abort) {
    for (Path skill : skills) {
      if (!rules.isVisible(skill) && !layout.userHome().startsWith(skill)) {
        rules.reveal(skill);
        for (String shelf : List.of(".agents/skills", ".claude/skills")) {
          rules.follow(layout.userHome().resolve(shelf).resolve("" + skill.getFileName()));
        }
        otherFolders.walk(skill, folder -> true, abort).stream()
            .filter(find -> find.kind() == Kind.SECRET)
            .forEach(find -> rules.hide(find.path()));
      }
    }
  }

  /**
   * Git fails on a tracked file that it cannot read, so it finds its own version of that. Returns
   * whether this is such a file.
   */
  private boolean hideSecret(Path file, FileRules rules) {
    Optional<String> blob = secrets.trackedBlob(file);
    GitRepository repository = GitRepository.around(file);
    if (blob.isPresent() && repository != null && rules.isVisible(file)) {
      try {
        byte[] committed = programs.git(repository.root(), "cat-file", "blob", blob.get());
        rules.replace(file, layout.keeper().fileOf(committed));
        return true;
      } catch (IOException e) {
        // Then it is hidden like any other.
      }
    }
    rules.hide(file);
    return false;
  }

  /** Git ignores the hidden files, so that adding or stashing all others still works. */
  private static String ignoreLines(List<Path> hidden) {
    StringBuilder lines = new StringBuilder();
    for (Path file : hidden) {
      GitRepository repository = GitRepository.around(file);
      if (repository != null) {
        String name = repository.root().relativize(file).toString();
        lines
            .append('/')
            .append(name.replaceAll("[\\\\*?\\[ ]", "\\\\$0").replace('\n', '?'))
            .append('\n');
      }
    }
    return lines.toString();
  }

  /** Hides midturn's own files. A missing one is created first, or a command could plant it. */
  private void hideOwnFiles(FileRules rules) throws IOException {
    Path config = Places.realOrSame(settings.home().configFile());
    for (Path path : places.realOwnPaths()) {
      if (Files.notExists(path) && rules.at(path) == Access.WRITE) {
        if (path.equals(config)) {
          OwnerOnly.replace(path, "");
        } else {
          OwnerOnly.createFolder(path);
        }
      }
      rules.hide(path);
    }
  }

  /** A repository that holds the home folder is one of dotfiles, and no part of the project. */
  private List<GitRepository> repositoriesAroundRoots() {
    return roots.stream()
        .flatMap(root -> Stream.ofNullable(GitRepository.around(root)))
        .filter(repository -> !layout.userHome().startsWith(repository.root()))
        .toList();
  }

  private boolean isInWorkspace(Path file) {
    return roots.stream().anyMatch(file::startsWith);
  }

  /** A command can name a link {@code .env}, so what that leads to must be local settings too. */
  private static boolean isSettingsInSight(Path real, WorkspaceSurvey survey) {
    return SecretFiles.isLocalSettings(real) && survey.tops().stream().anyMatch(real::startsWith);
  }

  private static Stream<Path> unmoved(List<Path> real) {
    return real.stream()
        .filter(path -> Files.exists(path) && Places.realOrSame(path).equals(path))
        .sorted();
  }
}
