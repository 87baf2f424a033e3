package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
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

  /** The nearest one at or above {@code path}. */
  public static @Nullable GitRepository around(Path path) {
    for (Path folder = path; folder != null; folder = folder.getParent()) {
      if (Files.exists(folder.resolve(".git"))) {
        return new GitRepository(folder);
      }
    }
    return null;
  }

  Path index() throws IOException {
    return gitFolder().resolve("index");
  }

  /** The tracked paths that are {@code wanted}, by the format in gitformat-index(5). */
  Set<String> tracked(Predicate<String> wanted) throws IOException {
    int hashBytes = usesSha256() ? 32 : 20;
    Set<String> tracked = new HashSet<>();
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(index())))) {
      int version = in.readInt() == INDEX_SIGNATURE ? in.readInt() : 0;
      if (version < 2 || version > 4) {
        throw new IOException("not an index of a known version");
      }
      byte[] name = new byte[MAX_NAME_BYTES];
      int length = 0;
      for (int left = in.readInt(); left > 0; left--) {
        in.skipNBytes(STAT_BYTES + hashBytes);
        int moreFlags = (in.readUnsignedShort() & EXTENDED_FLAG) == 0 ? 0 : 2;
        in.skipNBytes(moreFlags);
        // Version 4 gives how much of the previous name to drop, and pads nothing.
        length = readName(in, name, version == 4 ? length - readOffset(in) : 0);
        if (version < 4) {
          in.skipNBytes(7 - (STAT_BYTES + hashBytes + 2 + moreFlags + length) % 8);
        }
        String path = new String(name, 0, length, UTF_8);
        if (wanted.test(path)) {
          tracked.add(path);
        }
      }
    }
    return tracked;
  }

  /** In a submodule or a linked work tree, .git is a file that names the folder. */
  private Path gitFolder() throws IOException {
    Path git = root.resolve(".git");
    return Files.isRegularFile(git)
        ? root.resolve(Files.readString(git).replaceFirst("^gitdir:", "").strip())
        : git;
  }

  private boolean usesSha256() throws IOException {
    Path git = gitFolder();
    Path pointer = git.resolve("commondir");
    Path common = Files.exists(pointer) ? git.resolve(Files.readString(pointer).strip()) : git;
    return new String(Files.readAllBytes(common.resolve("config")), UTF_8)
        .contains("objectformat = sha256");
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
