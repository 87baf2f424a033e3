package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.port.Excerpt;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A git work tree, read from its files. Git itself is not run: a repository's configuration can
 * make it start programs, and reading asks no permission.
 */
public record GitRepository(Path root) {
  private static final int INDEX_SIGNATURE = 0x44495243;
  private static final int STAT_BYTES = 40;
  private static final int EXTENDED_FLAG = 0x4000;
  private static final int MAX_NAME_BYTES = 4096;

  private static final int MAX_TEXT_BYTES = 1 << 20;
  private static final String BRANCH = "ref: refs/heads/";

  /** {@code core.hooksPath} and {@code include.path}. */
  private static final Pattern PATH_SETTING =
      Pattern.compile("(?im)^[ \\t]*(hooks)?path[ \\t]*=[ \\t]*\"?([^\"#;\\r\\n\\x00]+)");

  private static final Pattern WORK_TREE_SETTING =
      Pattern.compile("(?im)^[ \\t]*worktree[ \\t]*=[ \\t]*\"?([^\"\\r\\n]+)");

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
    File[] hooks =
        common.resolve("hooks").toFile().listFiles(hook -> Files.isSymbolicLink(hook.toPath()));
    for (File hook : hooks == null ? new File[0] : hooks) {
      files.add(hook.toPath());
    }
    return files;
  }

  Path index() {
    return gitFolder().resolve("index");
  }

  /**
   * The blob ids of the tracked paths that are {@code wanted}, by the format in gitformat-index(5).
   */
  Map<String, byte[]> tracked(Predicate<String> wanted) throws IOException {
    if (!Files.isRegularFile(index())) {
      return Map.of();
    }
    int hashBytes = usesSha256() ? 32 : 20;
    Map<String, byte[]> tracked = new HashMap<>();
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(index())))) {
      int version = in.readInt() == INDEX_SIGNATURE ? in.readInt() : 0;
      if (version < 2 || version > 4) {
        throw new IOException("not an index of a known version");
      }
      byte[] name = new byte[MAX_NAME_BYTES];
      int length = 0;
      for (int left = in.readInt(); left > 0; left--) {
        in.skipNBytes(STAT_BYTES);
        byte[] blob = in.readNBytes(hashBytes);
        int moreFlags = (in.readUnsignedShort() & EXTENDED_FLAG) == 0 ? 0 : 2;
        in.skipNBytes(moreFlags);
        // Version 4 gives how much of the previous name to drop, and pads nothing.
        length = readName(in, name, version == 4 ? length - readOffset(in) : 0);
        if (version < 4) {
          in.skipNBytes(7 - (STAT_BYTES + hashBytes + 2 + moreFlags + length) % 8);
        }
        String path = new String(name, 0, length, UTF_8);
        if (wanted.test(path)) {
          tracked.put(path, blob);
        }
      }
    }
    return tracked;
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
    if (!file.toFile().isFile()) {
      return "";
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(MAX_TEXT_BYTES), UTF_8).replace("\0", "");
    } catch (IOException e) {
      return "";
    }
  }

  private static int readOffset(DataInputStream in) throws IOException {
    int next = in.readUnsignedByte();
    int offset = next & 0x7f;
    while (next > 0x7f) {
      next = in.readUnsignedByte();
      offset = ((offset + 1) << 7) | (next & 0x7f);
    }
    return offset;
  }

  /** Reads up to a NUL into {@code name} from {@code start} on, and returns the new length. */
  private static int readName(DataInputStream in, byte[] name, int start) throws IOException {
    for (int length = start; length >= 0 && length < name.length; length++) {
      name[length] = in.readByte();
      if (name[length] == 0) {
        return length;
      }
    }
    throw new IOException("a damaged index");
  }
}
