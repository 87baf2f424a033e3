package dev.midturn.tool.file;

import dev.midturn.git.GitIndex;
import dev.midturn.io.Folders;
import dev.midturn.port.Excerpt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A git work tree, read from its files. Git itself is not run: a repository's configuration can
 * make it start programs, and reading asks no permission.
 */
public record GitRepository(Path root) {

  private static final int MAX_TEXT_BYTES = 1 << 20;
  private static final String BRANCH = "ref: refs/heads/";

  /** {@code core.hooksPath} and {@code include.path}. */
  private static final Pattern PATH_SETTING =
      Pattern.compile("(?im)^[ \\t]*(hooks)?path[ \\t]*=[ \\t]*\"?([^\"#;\\r\\n\\x00]+)");

  private static final Pattern WORK_TREE_SETTING =
      Pattern.compile("(?im)^[ \\t]*worktree[ \\t]*=[ \\t]*\"?([^\"\\r\\n]+)");

  private static final Pattern FILTER_SECTION =
      Pattern.compile("(?im)^[ \\t]*\\[filter[ \\t]+\"(?!lfs\")");

  private record Operation(String marker, String name) {}

  private static final List<Operation> OPERATIONS =
      List.of(
          new Operation("MERGE_HEAD", "merge"),
          new Operation("rebase-merge", "rebase"),
          new Operation("rebase-apply", "rebase or am"),
          new Operation("CHERRY_PICK_HEAD", "cherry-pick"),
          new Operation("REVERT_HEAD", "revert"),
          new Operation("BISECT_LOG", "bisect"));

  /** The nearest one at or above {@code path}. */
  public static @Nullable GitRepository around(Path path) {
    for (Path folder = path; folder != null; folder = folder.getParent()) {
      if (Files.exists(folder.resolve(".git"))) {
        return new GitRepository(folder);
      }
    }
    return null;
  }

  /** The branch, and any operation that is under way, in a few words. */
  public String describe() {
    Path folder = gitFolder();
    String head = text(folder.resolve("HEAD")).strip();
    StringBuilder state =
        new StringBuilder(
            head.isEmpty() || head.endsWith("/.invalid")
                ? "a repository"
                : head.startsWith(BRANCH)
                    ? "branch " + Excerpt.firstLine(head.substring(BRANCH.length()), 200)
                    : "detached HEAD");
    for (Operation operation : OPERATIONS) {
      if (folder.resolve(operation.marker()).toFile().exists()) {
        state.append(", in the middle of a ").append(operation.name());
      }
    }
    return state.toString();
  }

  /** What tells git which programs to run, or where to look for that. They need not exist. */
  public List<Path> controlFiles() {
    Path common = commonFolder();
    List<Path> files =
        new ArrayList<>(
            List.of(
                common.resolve("config"),
                common.resolve("hooks"),
                common.resolve("worktrees"),
                gitFolder().resolve("config.worktree"),
                gitFolder().resolve("commondir")));
    for (Matcher named = PATH_SETTING.matcher(text(common.resolve("config"))); named.find(); ) {
      files.add((named.group(1) != null ? root : common).resolve(named.group(2).strip()));
    }
    Path hooks = common.resolve("hooks");
    Folders.names(hooks).stream()
        .map(hooks::resolve)
        .filter(Files::isSymbolicLink)
        .forEach(files::add);
    return files;
  }

  public Path index() {
    return gitFolder().resolve("index");
  }

  /** The blob ids of the tracked paths that are {@code wanted}. */
  Map<String, String> tracked(Predicate<String> wanted) throws IOException {
    Map<String, String> tracked = new HashMap<>();
    readIndex(
        entry -> {
          if (wanted.test(entry.path())) {
            tracked.put(entry.path(), entry.blob());
          }
        });
    return tracked;
  }

  /** Hands {@code reader} each entry of the index. A split one has most in files beside it. */
  public void readIndex(Consumer<GitIndex.Entry> reader) throws IOException {
    int hashBytes = usesSha256() ? GitIndex.SHA256_BYTES : GitIndex.SHA1_BYTES;
    for (String name : Folders.names(gitFolder())) {
      if (name.startsWith("sharedindex.")) {
        GitIndex.read(gitFolder().resolve(name), hashBytes, reader);
      }
    }
    GitIndex.read(index(), hashBytes, reader);
  }

  /** Whether its own config names a filter other than Git LFS. */
  public boolean hasUnknownFilter() {
    return FILTER_SECTION.matcher(text(commonFolder().resolve("config"))).find();
  }

  /** In a submodule or a linked work tree, .git is a file that names the folder. */
  public Path gitFolder() {
    Path git = root.resolve(".git");
    return Files.isRegularFile(git)
        ? root.resolve(text(git).replaceFirst("^gitdir:", "").strip())
        : git;
  }

  /** Whether {@code .git} names another repository's folder, and that names this work tree. */
  public boolean isLinkedWorkTree() {
    Path folder = Places.realOrSame(gitFolder());
    Path back = folder.resolve(text(folder.resolve("gitdir")).strip());
    Path common = Places.realOrSame(commonFolder());
    return !folder.startsWith(root)
        && common.resolve("worktrees").equals(folder.getParent())
        && Files.isDirectory(common.resolve("objects"))
        && Places.realOrSame(back).equals(root.resolve(".git"));
  }

  /** Whether {@code .git} names a folder elsewhere whose config names this work tree. */
  public boolean isSubmodule() {
    Path folder = Places.realOrSame(gitFolder());
    Matcher back = WORK_TREE_SETTING.matcher(text(folder.resolve("config")));
    return !folder.startsWith(root)
        && Places.realOrSame(commonFolder()).equals(folder)
        && back.find()
        && Places.realOrSame(folder.resolve(back.group(1).strip())).equals(root);
  }

  /** What linked work trees share. */
  public Path commonFolder() {
    return gitFolder().resolve(text(gitFolder().resolve("commondir")).strip());
  }

  public boolean usesSha256() {
    return text(commonFolder().resolve("config")).contains("objectformat = sha256");
  }

  /** Empty if it is missing or no plain file: a pipe in its place must not hang a turn. */
  private static String text(Path file) {
    return file.toFile().isFile()
        ? TextEncoding.start(file, MAX_TEXT_BYTES).orElse("").replace("\0", "")
        : "";
  }
}
