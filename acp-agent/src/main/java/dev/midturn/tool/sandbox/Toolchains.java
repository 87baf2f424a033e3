package dev.midturn.tool.sandbox;

import static java.util.Objects.requireNonNull;

import dev.midturn.io.Folders;
import dev.midturn.port.AbortSignal;
import dev.midturn.tool.file.SecretFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Shows the compilers and other tools that are installed outside the system's folders.
 *
 * @param home the real path of the user's home folder
 */
record Toolchains(Path home, Map<String, String> variables, FileRules rules) {
  /**
   * Where version managers and build tools put programs, in the home folder. A star shows each
   * download by itself, so that a command can add another version beside it.
   */
  private static final List<String> USUAL_PLACES =
      List.of(
          """
          .asdf .elan .fnm .ghcup .goenv .jabba .jdks .jenv .linuxbrew .nix-profile .nodenv .nvm
          .opam .pyenv .rbenv .rustup .rvm .sdkman .volta .config/nvm .gem/ruby perl5 sdk/*
          Android/Sdk Library/Android/sdk Library/Java/JavaVirtualMachines
          .local/lib .local/include .local/pipx .local/share/pipx .local/share/fnm .local/share/gem/ruby
          .local/share/mise .local/share/uv/python/* .local/share/uv/tools .local/share/virtualenvs
          .m2/wrapper/dists/*/* .gradle/wrapper/dists/*/*/* .gradle/jdks/*
          .cache/node/corepack/v1/*/* .cache/pypoetry/virtualenvs/* .cache/ms-playwright/*
          .cache/Cypress/* .cache/puppeteer/*/*
          """
              .strip()
              .split("\\s+", -1));

  /** What a tool writes beside its downloads while it fetches or locks them. */
  private static final Pattern NO_DOWNLOAD =
      Pattern.compile("\\..*|.*\\.(?:lck|lock|part|zip|gz|toml|TAG)");

  /** These have programs in {@code bin}, and caches or credentials beside it. */
  private static final Set<String> MIXED_FOLDERS = Set.of(".local", ".cargo", "go", ".bun", ".gem");

  /** These name folders or files that a tool needs, whatever they look like. */
  private static final Pattern TOOL_VARIABLE =
      Pattern.compile(
          "GOROOT|VIRTUAL_ENV|CONDA_PREFIX|RUSTUP_HOME|PYENV_ROOT|NVM_DIR|SDKMAN_DIR|VOLTA_HOME"
              + "|ASDF_DATA_DIR|MISE_DATA_DIR|GEM_HOME|ANDROID_(?:HOME|SDK_ROOT|NDK_HOME)|DOTNET_ROOT"
              + "|(?:LD_)?LIBRARY_PATH|CPATH|PKG_CONFIG_PATH|NODE_PATH|PYTHONPATH|PERL5LIB|LOCALE_ARCHIVE"
              + "|PLAYWRIGHT_BROWSERS_PATH|RIPGREP_CONFIG_PATH"
              + "|\\w*(?:SSL_CERT_(?:FILE|DIR)|CA_BUNDLE|CA_CERTS|CAINFO|CAFILE)|PIP_CERT");

  /** These count only if they name an installation, as {@code JAVA_HOME} does. */
  private static final Pattern HOME_VARIABLE = Pattern.compile("\\w+_(?:HOME|ROOT)(?:_\\w+)?");

  /** WSL puts these on the PATH. Their programs cannot run in a sandbox. */
  private static final Pattern ON_WINDOWS_DRIVE =
      Pattern.compile("/mnt/[a-z]/(?i:Windows|Users|Program).*");

  void reveal(FolderSurvey survey, AbortSignal abort) {
    USUAL_PLACES.forEach(pattern -> expand(home, pattern).forEach(this::revealNamed));
    variables.forEach(
        (name, value) -> {
          if (TOOL_VARIABLE.matcher(name).matches()) {
            paths(value).forEach(this::revealNamed);
          } else if (HOME_VARIABLE.matcher(name).matches()) {
            paths(value)
                .flatMap(it -> rules.follow(it.resolve("bin")).stream())
                .forEach(this::revealAround);
          }
        });
    paths(variables.getOrDefault("PATH", ""))
        .forEach(folder -> revealPrograms(folder, survey, abort));
  }

  /** Shows what a setting or a variable names, unless that is a secret or takes in too much. */
  void revealNamed(Path path) {
    rules.follow(path).filter(real -> !isTooWide(real) && !isSecret(real)).ifPresent(rules::reveal);
  }

  private void revealPrograms(Path entry, FolderSurvey survey, AbortSignal abort) {
    if (ON_WINDOWS_DRIVE.matcher(entry.toString()).matches()) {
      return;
    }
    Path folder = rules.follow(entry).filter(Files::isDirectory).orElse(null);
    if (folder == null || isTooWide(folder) || rules.at(folder) == FileRules.Access.WRITE) {
      return;
    } else if (rules.isVisible(folder) && !folder.startsWith(home)) {
      return;
    } else if (Files.isDirectory(folder.resolve("store"))) {
      // pnpm keeps its store among its programs, and commands need one that they can write.
      expand(folder, "*").filter(it -> !it.endsWith("store")).forEach(rules::reveal);
      return;
    }
    revealAround(folder);
    rules.reveal(folder);
    for (FolderSurvey.Find find : survey.walk(folder, below -> false, abort)) {
      if (find.kind() == FolderSurvey.Kind.SECRET) {
        rules.hide(find.path());
      } else if (find.kind() == FolderSurvey.Kind.LINK) {
        rules.follow(find.path()).filter(it -> !rules.isVisible(it)).ifPresent(this::revealProgram);
      }
    }
  }

  private void revealProgram(Path program) {
    for (Path up = program.getParent(); up != null; up = up.getParent()) {
      if (up.endsWith("node_modules")) {
        rules.reveal(up);
      }
    }
    revealAround(requireNonNull(program.getParent()));
    if (Files.isRegularFile(program)) {
      rules.reveal(program);
    }
  }

  /**
   * A program in {@code bin} usually needs the installation around that. A repository, such as one
   * of dotfiles, is no installation, so only its libraries are shown.
   */
  private void revealAround(Path bin) {
    Path top = bin.getParent();
    if (top == null || !bin.endsWith("bin") || isTooWide(top)) {
      return;
    }
    List<Path> libraries =
        Stream.of("lib", "lib64", "libexec", "pkg")
            .map(top::resolve)
            .filter(Files::isDirectory)
            .toList();
    if (!libraries.isEmpty()) {
      rules.reveal(bin);
      (Files.exists(top.resolve(".git")) ? libraries : List.of(top)).forEach(rules::reveal);
      rules.hide(top.resolve("etc/npmrc"));
    }
  }

  private boolean isTooWide(Path real) {
    return home.startsWith(real)
        || real.equals(Layout.TEMP)
        || real.equals(Path.of(variables.getOrDefault("GOPATH", "")))
        || real.equals(Path.of(variables.getOrDefault("CARGO_HOME", "")))
        || (home.equals(real.getParent()) && MIXED_FOLDERS.contains(Folders.name(real)));
  }

  /** A JVM's trust store has the name of a key store, and holds only certificates. */
  private static boolean isSecret(Path real) {
    return Files.isRegularFile(real)
        && !Folders.name(real).matches("(?i).*(?:trust|cacerts).*")
        && SecretFiles.looksSecret(real, real.toFile().length());
  }

  private static Stream<Path> paths(String value) {
    return Stream.of(value.split(":", -1)).filter(entry -> entry.startsWith("/")).map(Path::of);
  }

  /** The paths below {@code folder} that match {@code pattern}, whose stars all come last. */
  private static Stream<Path> expand(Path folder, String pattern) {
    int star = pattern.indexOf('*');
    if (star < 0) {
      return Stream.of(folder.resolve(pattern));
    }
    Path parent = folder.resolve(pattern.substring(0, star));
    String rest = pattern.substring(Math.min(pattern.length(), star + 2));
    return Folders.names(parent).stream()
        .filter(name -> !NO_DOWNLOAD.matcher(name).matches())
        .flatMap(name -> expand(parent.resolve(name), rest));
  }
}
