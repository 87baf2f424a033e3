package dev.midturn.tool.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.io.Folders;
import dev.midturn.tool.file.GitRepository;
import dev.midturn.tool.file.Places;
import dev.midturn.tool.file.TextStyle;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.ignore.IgnoreNode;
import org.jspecify.annotations.Nullable;

/**
 * The .gitignore files in force in one folder, the nearest first.
 *
 * @param strip for rules in the workspace, how many characters to drop from a path to make it
 *     relative to their folder
 * @param prefix for rules above the workspace, the path from their folder down to it
 */
record IgnoreRules(IgnoreNode node, int strip, String prefix, @Nullable IgnoreRules outer) {
  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final int MAX_INCLUDE_DEPTH = 3;

  /** The ignore file, or another config file that is included whatever the repository. */
  private static final Pattern PATH_SETTING =
      Pattern.compile(
          "(?im)(?:^[ \\t]*(?=excludesFile)|^[ \\t]*\\[include]\\s*)(excludesFile|path)[ \\t]*=[ \\t]*\"?([^\"#;\\r\\n\\x00]+)");

  static IgnoreRules none() {
    return new IgnoreRules(new IgnoreNode(), 0, "", null);
  }

  /**
   * The rules that reach {@code root} from the repository that it is in, and from the user's git
   * settings.
   */
  static IgnoreRules above(Path root, Path home) {
    GitRepository around = GitRepository.around(root);
    if (around == null) {
      return none();
    }
    Path repository = around.root();
    IgnoreRules rules =
        none()
            .with(Places.realOrSame(usersIgnoreFile(home)), 0, way(repository, root))
            .with(around.commonFolder().resolve("info/exclude"), 0, way(repository, root));
    for (int depth = repository.getNameCount(); depth < root.getNameCount(); depth++) {
      Path folder = depth == 0 ? repository : root.getRoot().resolve(root.subpath(0, depth));
      rules = rules.with(folder.resolve(".gitignore"), 0, way(folder, root));
    }
    // Whoever opens an ignored folder as the workspace wants to see what is in it.
    return !root.equals(repository) && rules.ignores("", true) ? none() : rules;
  }

  /** These rules and those of {@code folder}, whose path in the workspace is {@code name}. */
  IgnoreRules entering(Path folder, String name, List<Path> children) {
    Path file = folder.resolve(".gitignore");
    return children.contains(file) ? with(file, name.length(), "") : this;
  }

  /** {@code path} is relative to the workspace. */
  boolean ignores(String path, boolean isFolder) {
    for (IgnoreRules rules = this; rules != null; rules = rules.outer) {
      String relative = rules.prefix + path.substring(rules.strip);
      Boolean verdict = rules.node.checkIgnored(relative, isFolder);
      if (verdict != null) {
        return verdict;
      }
    }
    return false;
  }

  private IgnoreRules with(Path file, int strip, String prefix) {
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return this;
    }
    try (InputStream in = Files.newInputStream(file)) {
      String text = TextStyle.plain(new String(in.readNBytes(MAX_FILE_BYTES), UTF_8));
      IgnoreNode parsed = new IgnoreNode();
      parsed.parse(new ByteArrayInputStream(text.getBytes(UTF_8)));
      return new IgnoreRules(parsed, strip, prefix, this);
    } catch (IOException e) {
      return this; // As git does.
    }
  }

  /** The last {@code core.excludesFile} of the user's settings, or else git's default. */
  private static Path usersIgnoreFile(Path home) {
    return Stream.of(".config/git/config", ".gitconfig")
        .flatMap(config -> ignoreFilesNamedIn(home.resolve(config), home, MAX_INCLUDE_DEPTH))
        .reduce(home.resolve(".config/git/ignore"), (earlier, later) -> later);
  }

  private static Stream<Path> ignoreFilesNamedIn(Path config, Path home, int depth) {
    try {
      String text = depth > 0 && Files.isRegularFile(config) ? Files.readString(config) : "";
      return PATH_SETTING
          .matcher(text)
          .results()
          .flatMap(
              setting -> {
                Path named =
                    config.resolveSibling(Folders.expandHome(setting.group(2).strip(), home));
                return setting.group(1).equalsIgnoreCase("path")
                    ? ignoreFilesNamedIn(named, home, depth - 1)
                    : Stream.of(named);
              });
    } catch (IOException e) {
      return Stream.of();
    }
  }

  private static String way(Path folder, Path root) {
    return folder.equals(root) ? "" : folder.relativize(root) + "/";
  }
}
