package dev.midturn.tool.sandbox;

import dev.midturn.io.Folders;
import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.file.Places;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lets git work on a repository, but not change what tells git which programs to run. */
record RepositoryRules(GitRepository repository, FileRules rules) {
  private static final int MAX_PLAIN_BYTES = 1 << 16;
  private static final Pattern PLAIN_LINE =
      Pattern.compile(
          "(?i)\\s*(?:\\[(?:core|user|init|extensions|commit|tag|gc|(?:remote|branch|submodule) \"[^\"\\\\]*\")]"
              + "|(?:repositoryFormatVersion|fileMode|bare|logAllRefUpdates|ignoreCase|precomposeUnicode|symlinks"
              + "|autoCrlf|worktree|objectFormat|refStorage|defaultBranch|gpgSign|auto|name|email|url|fetch|tagOpt"
              + "|remote|merge|active) = [^\\\\]*)?");

  /**
   * A linked work tree or a submodule keeps its history elsewhere. Commands may change that if they
   * may change the whole work tree, except for what belongs to the other work trees.
   */
  void openFolderElsewhere() {
    if (!repository.isLinkedWorkTree() && !repository.isSubmodule()) {
      return;
    }
    Path own = Places.realOrSame(repository.gitFolder());
    Path common = Places.realOrSame(repository.commonFolder());
    rules.follow(repository.gitFolder());
    if (rules.at(repository.root()) != FileRules.Access.WRITE) {
      rules.reveal(common);
      return;
    }
    rules.allowWriting(common);
    if (!own.equals(common)) {
      Stream.of("worktrees", "modules", "HEAD", "index", "config.worktree")
          .forEach(name -> rules.protect(common.resolve(name)));
      rules.allowWriting(own);
      rules.protect(own.resolve("gitdir"));
    }
  }

  void guard() throws IOException {
    Path dotGit = repository.root().resolve(".git");
    Path common = Places.realOrSame(repository.commonFolder());
    Path hooks = common.resolve("hooks");
    Path config = common.resolve("config");
    if (!Files.isDirectory(dotGit)) {
      rules.protect(dotGit);
    }
    if (Files.isSymbolicLink(hooks) || Files.isSymbolicLink(config)) {
      rules.protect(common); // A link cannot be protected, only what it leads to or lies in.
    } else if (rules.at(common) == FileRules.Access.WRITE
        && Files.exists(config)
        && Files.notExists(hooks)
        && Files.isWritable(common)) {
      Files.createDirectory(hooks);
    }
    // Each of these would give git another config, and with that other hooks.
    for (Path redirect :
        List.of(
            common.resolve("commondir"),
            common.resolve("config.worktree"),
            Places.realOrSame(repository.gitFolder()).resolve("config.worktree"))) {
      if (Files.exists(config) && Files.notExists(redirect, LinkOption.NOFOLLOW_LINKS)) {
        rules.forbid(redirect);
      }
    }
    repository.controlFiles().stream()
        .filter(file -> Places.realOrSame(file).startsWith(common))
        .forEach(rules::protect);
  }

  /**
   * What a repository that a command has just made would run: its hooks, and its config if that
   * holds more than {@code git init} and {@code git clone} write.
   */
  static Stream<Path> controlFilesOfNew(GitRepository repository) {
    Path common = Places.realOrSame(repository.commonFolder());
    Path hooks = common.resolve("hooks");
    return Stream.concat(
        Folders.names(hooks).stream().filter(name -> !name.endsWith(".sample")).map(hooks::resolve),
        Stream.of(
                common.resolve("config"),
                Places.realOrSame(repository.gitFolder()).resolve("config.worktree"))
            .filter(config -> Files.isRegularFile(config) && !isPlain(config)));
  }

  private static boolean isPlain(Path config) {
    return config.toFile().length() < MAX_PLAIN_BYTES
        && ToolSettings.text(config).orElse("?").lines().allMatch(PLAIN_LINE.asMatchPredicate());
  }

  /** The hooks and included config that lie in the work tree, and may differ between branches. */
  static Stream<Path> controlFilesInWorkTree(GitRepository repository) {
    Path common = Places.realOrSame(repository.commonFolder());
    return repository.controlFiles().stream()
        .map(
            file ->
                file.normalize().startsWith(common) ? Places.realOrSame(file) : file.normalize())
        .filter(file -> !file.startsWith(common));
  }
}
