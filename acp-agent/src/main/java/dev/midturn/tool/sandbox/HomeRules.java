package dev.midturn.tool.sandbox;

import static java.util.Objects.requireNonNull;

import dev.midturn.port.AbortSignal;
import dev.midturn.tool.file.Places;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a command sees of the home folder: settings and installed tools, but neither their secrets
 * nor the user's documents and other projects, which are too many to search for theirs.
 */
record HomeRules(Path home, Map<String, String> variables) {
  /** Besides the dotted names. */
  private static final Set<String> TOOL_FOLDERS = Set.of("bin", "go", "sdk", "Android");

  /** Keys, passwords, cookies and histories that no file name gives away. */
  private static final List<String> PRIVATE =
      List.of(
          ".ssh",
          ".gnupg",
          ".aws",
          ".azure",
          ".kube",
          ".docker",
          ".oci",
          ".terraform.d",
          ".pulumi",
          ".password-store",
          ".pki",
          ".mozilla",
          ".thunderbird",
          ".var",
          ".claude",
          ".claude.json",
          ".codex",
          ".gemini",
          ".pi",
          ".cursor",
          ".Xauthority",
          ".viminfo",
          ".config/gh",
          ".config/hub",
          ".config/glab-cli",
          ".config/gcloud",
          ".config/op",
          ".config/sops",
          ".config/doctl",
          ".config/containers",
          ".config/github-copilot",
          ".config/google-chrome",
          ".config/chromium",
          ".config/BraveSoftware",
          ".config/microsoft-edge",
          ".config/mozilla",
          ".config/Code",
          ".config/Slack",
          ".local/share/keyrings",
          ".local/share/kwalletd",
          ".local/share/opencode",
          ".local/share/fish",
          ".local/share/atuin",
          ".local/share/Trash",
          ".Trash",
          ".cache/huggingface/token",
          ".cache/huggingface/stored_tokens");

  /** People export their keys in these, and a command's shell reads none of them. */
  private static final Pattern SHELL_FILE =
      Pattern.compile("\\..*history|\\.(?:bashrc|bash_profile|profile|zshrc|zshenv|zprofile)");

  /** These name the folders of compilers and the like. */
  private static final Pattern TOOL_VARIABLE =
      Pattern.compile(
          "PATH|GOPATH|GOROOT|VIRTUAL_ENV|CONDA_PREFIX|LD_LIBRARY_PATH|\\w+_(?:HOME|ROOT)");

  /** Comes before the rules that make folders writable. */
  void hidePersonalFiles(FileRules rules) {
    rules.reveal(home);
    String[] names = home.getParent() == null ? null : home.toFile().list();
    for (String name : names == null ? new String[0] : names) {
      Path entry = home.resolve(name);
      boolean personal =
          name.startsWith(".") ? SHELL_FILE.matcher(name).matches() : !TOOL_FOLDERS.contains(name);
      if (personal && !Files.isSymbolicLink(entry)) {
        rules.hide(entry);
      }
    }
    PRIVATE.forEach(name -> rules.hide(home.resolve(name)));
  }

  /** Shows the tools that the environment names, and the settings that are linked to. */
  List<FolderSurvey.Find> revealTools(FileRules rules, FolderSurvey survey, AbortSignal abort) {
    variables.forEach(
        (name, value) -> {
          if (TOOL_VARIABLE.matcher(name).matches()) {
            Stream.of(value.split(":", -1))
                .filter(entry -> entry.startsWith("/"))
                .forEach(entry -> revealTool(Path.of(entry), name.equals("PATH"), rules));
          }
        });
    List<FolderSurvey.Find> finds =
        survey.walk(
            home,
            folder -> holdsSettings(folder) && rules.at(folder) != FileRules.Access.HIDDEN,
            abort);
    for (FolderSurvey.Find find : finds) {
      if (find.kind() == FolderSurvey.Kind.LINK
          && isLinkedSetting(find.path())
          && rules.at(requireNonNull(find.path().getParent())) == FileRules.Access.READ) {
        revealInHome(find.path(), rules);
      }
    }
    return finds;
  }

  /** A program in {@code bin} usually needs the {@code lib} beside that. */
  private void revealTool(Path folder, boolean onPath, FileRules rules) {
    Path parent = folder.getParent();
    if (onPath && folder.endsWith("bin") && parent != null) {
      revealInHome(parent, rules);
    }
    revealInHome(folder, rules);
  }

  private void revealInHome(Path path, FileRules rules) {
    Path real = Places.realOrSame(path);
    if (real.startsWith(home)
        && PRIVATE.stream()
            .map(home::resolve)
            .noneMatch(it -> real.startsWith(it) || path.startsWith(it))) {
      rules.reveal(real);
    }
  }

  private boolean isLinkedSetting(Path link) {
    String name = home.relativize(link).toString();
    return name.startsWith(".") && !SHELL_FILE.matcher(name).matches();
  }

  private boolean holdsSettings(Path folder) {
    Path relative = home.relativize(folder);
    return relative.getNameCount() == 1
        ? relative.toString().startsWith(".")
        : relative.getNameCount() == 2
            && (relative.startsWith(".config") || relative.equals(Path.of(".local/bin")));
  }
}
