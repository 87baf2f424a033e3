package dev.midturn.tool.file;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * The one definition of the files from which git, editors, shells and other agents run commands by
 * themselves. Whoever can change one can act outside the sandbox.
 */
public final class AutoRunFiles {
  private static final Set<String> NAMES =
      Set.of(
          ".husky",
          ".githooks",
          ".pre-commit-config.yaml",
          "lefthook.yml",
          ".lefthook.yml",
          "lefthook-local.yml",
          ".hg",
          ".jj",
          ".envrc",
          ".direnv",
          "mise.toml",
          ".mise.toml",
          "mise.local.toml",
          ".mise.local.toml",
          ".vscode",
          ".idea",
          ".zed",
          ".devcontainer",
          ".devcontainer.json",
          ".dir-locals.el",
          ".exrc",
          ".nvim.lua",
          ".nvimrc",
          ".mcp.json",
          ".claude",
          ".codex",
          ".cursor",
          ".gemini",
          ".opencode",
          "opencode.json",
          ".pi");

  private AutoRunFiles() {}

  /** Whether a file or folder of this name is one, at any depth. */
  public static boolean hasName(String name) {
    return NAMES.contains(name.toLowerCase(Locale.ROOT));
  }

  static boolean includes(WorkspacePath file, Places places) {
    Path real = file.real();
    Path home = Places.realOrSame(places.userHome());
    if (real.startsWith(home)
        && places.includesHome()
        && home.relativize(real).toString().startsWith(".")) {
      return true;
    }
    List<Path> roots = new ArrayList<>(places.realRoots());
    roots.add(places.root());
    for (Path root : roots) {
      if (hasNameBelow(root, real)
          || hasNameBelow(root, file.asked())
          || isLinkedFrom(root, real)) {
        return true;
      }
    }
    if (places.programFolders().contains(real.getParent())) {
      return true;
    }
    GitRepository repository = GitRepository.around(real);
    return repository != null
        && repository.controlFiles().stream().map(Places::realOrSame).anyMatch(real::startsWith);
  }

  private static boolean isLinkedFrom(Path root, Path real) {
    return NAMES.stream()
        .map(root::resolve)
        .anyMatch(link -> link.toFile().exists() && real.startsWith(Places.realOrSame(link)));
  }

  private static boolean hasNameBelow(Path root, Path path) {
    for (int i = root.getNameCount(); path.startsWith(root) && i < path.getNameCount(); i++) {
      if (hasName(path.getName(i).toString())) {
        return true;
      }
    }
    return false;
  }
}
