package dev.midturn.tool.sandbox;

import static java.util.Objects.requireNonNull;

import dev.midturn.config.OwnerOnly;
import dev.midturn.config.Settings;
import dev.midturn.port.AbortSignal;
import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.file.Places;
import dev.midturn.tool.file.SecretFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Works out the {@link FileRules} for the next command, from the disk as it is now. */
final class RulePlanner {
  /** Where other programs keep their sockets and their temporary files. */
  private static final List<String> SHARED_FOLDERS =
      List.of("/tmp", "/var/tmp", "/run", "/var/run", "/var/folders");

  private final Places places;
  private final Settings settings;
  private final SecretFiles secrets;
  private final HomeRules home;
  private final FolderSurvey survey = new FolderSurvey();

  /** Resolved once, so that no command can put a link in the place of one. */
  private final List<Path> roots;

  private final List<Path> writable;
  private final List<Path> readable;

  RulePlanner(
      Places places, Settings settings, SecretFiles secrets, Map<String, String> variables) {
    this.places = places;
    this.settings = settings;
    this.secrets = secrets;
    this.home = new HomeRules(Places.realOrSame(places.userHome()), variables);
    this.roots = places.realRoots();
    this.writable = settings.sandboxWrite().stream().map(Places::realOrSame).toList();
    this.readable = settings.sandboxRead().stream().map(Places::realOrSame).toList();
  }

  synchronized FileRules plan(AbortSignal abort) throws IOException {
    survey.nextRound();
    FileRules rules = new FileRules();
    SHARED_FOLDERS.forEach(folder -> rules.hide(Path.of(folder)));
    home.hidePersonalFiles(rules);
    unmoved(Stream.concat(roots.stream(), writable.stream())).forEach(rules::allowWriting);
    List<FolderSurvey.Find> finds = new ArrayList<>(home.revealTools(rules, survey, abort));
    List<Path> surveyed = new ArrayList<>(roots);
    for (Path root : roots) {
      GitRepository repository = GitRepository.around(root);
      if (repository != null && !home.home().startsWith(repository.root())) {
        surveyed.add(repository.root());
        revealGitFolder(repository, rules);
      }
    }
    surveyed.addAll(readable);
    List<Path> own = places.realOwnPaths();
    for (Path top : outermost(unmoved(surveyed.stream()).toList())) {
      rules.reveal(top);
      finds.addAll(survey.walk(top, folder -> !own.contains(folder), abort));
    }
    for (FolderSurvey.Find find : finds) {
      guard(find, rules);
    }
    places.programFolders().forEach(rules::protect);
    Redaction.ofGitConfig(home.home().resolve(".gitconfig"), rules);
    Redaction.ofGitConfig(home.home().resolve(".config/git/config"), rules);
    hideOwnFiles(own, rules);
    return rules;
  }

  private void guard(FolderSurvey.Find find, FileRules rules) throws IOException {
    Path path = find.path();
    switch (find.kind()) {
      case SECRET -> {
        if (path.endsWith(".m2/settings.xml")) {
          rules.protect(path);
          Redaction.ofMavenSettings(path, rules);
        } else if (!secrets.isInGit(Places.realOrSame(path))) {
          rules.hide(path);
        }
      }
      case SOCKET -> {
        // The workspace's own are left to the system, which knows those that others listen on.
        if (rules.at(path) != FileRules.Access.WRITE) {
          rules.hide(path);
        }
      }
      case AUTO_RUN -> rules.protect(path);
      case GIT -> guardRepository(path, rules);
      case LINK -> {}
    }
  }

  private static void guardRepository(Path dotGit, FileRules rules) throws IOException {
    GitRepository repository = new GitRepository(requireNonNull(dotGit.getParent()));
    Path folder = Places.realOrSame(repository.gitFolder());
    Path hooks = folder.resolve("hooks");
    Path config = folder.resolve("config");
    if (!Files.isDirectory(dotGit)) {
      rules.protect(dotGit);
    }
    if (Files.isSymbolicLink(hooks) || Files.isSymbolicLink(config)) {
      rules.protect(folder); // A link cannot be protected, only what it leads to or lies in.
    } else if (rules.at(folder) == FileRules.Access.WRITE
        && Files.exists(config)
        && Files.notExists(hooks)
        && Files.isWritable(folder)) {
      Files.createDirectory(hooks);
    }
    if (Files.exists(config)
        && Files.notExists(folder.resolve("commondir"), LinkOption.NOFOLLOW_LINKS)) {
      rules.forbid(
          folder.resolve("commondir")); // It would give git another config and other hooks.
    }
    repository.controlFiles().forEach(rules::protect);
    Redaction.ofGitConfig(repository.commonFolder().resolve("config"), rules);
  }

  /**
   * A linked work tree keeps its history elsewhere. The way there is believed only if it is mutual.
   */
  private static void revealGitFolder(GitRepository repository, FileRules rules) {
    if (repository.isLinkedWorkTree()) {
      rules.reveal(repository.commonFolder());
    }
  }

  /** One that is missing is made if a command could otherwise make it, with settings of its own. */
  private void hideOwnFiles(List<Path> own, FileRules rules) throws IOException {
    Path config = Places.realOrSame(settings.home().configFile());
    for (Path path : own) {
      if (Files.notExists(path) && rules.at(path) == FileRules.Access.WRITE) {
        if (path.equals(config)) {
          OwnerOnly.replace(path, "");
        } else {
          OwnerOnly.createFolder(path);
        }
      }
      rules.hide(path);
    }
  }

  private static Stream<Path> unmoved(Stream<Path> real) {
    return real.filter(path -> Files.isDirectory(path) && Places.realOrSame(path).equals(path))
        .sorted();
  }

  private static List<Path> outermost(List<Path> folders) {
    return folders.stream()
        .distinct()
        .filter(
            folder ->
                folders.stream()
                    .noneMatch(other -> !other.equals(folder) && folder.startsWith(other)))
        .toList();
  }
}
