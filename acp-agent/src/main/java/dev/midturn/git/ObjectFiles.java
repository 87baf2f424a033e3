package dev.midturn.git;

import static java.util.Objects.requireNonNull;

import dev.midturn.io.Draft;
import dev.midturn.io.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.InflaterInputStream;

/** The files in which git stores objects: loose ones, packs, and the indexes of packs. */
public final class ObjectFiles {
  private static final Pattern LOOSE = Pattern.compile("[0-9a-f]{38}|[0-9a-f]{62}");
  private static final Pattern PACK =
      Pattern.compile("pack-([0-9a-f]{40}|[0-9a-f]{64})\\.(pack|idx)");

  /** Elsewhere the sandbox cannot release a pack for git to replace, and a copy is a clone. */
  private static final boolean CAN_SHARE = System.getProperty("os.name").equals("Linux");

  private ObjectFiles() {}

  public static boolean isNamedAsOne(Path file) {
    return LOOSE.matcher(Folders.name(file)).matches()
        || PACK.matcher(Folders.name(file)).matches();
  }

  /**
   * Whether {@code content} is what the name of {@code file} promises. Of a pack only the end is
   * read, which shows that it has not been cut short or written anew.
   */
  public static boolean isIntact(Path file, Path content) {
    Matcher pack = PACK.matcher(Folders.name(file));
    try {
      return pack.matches()
          ? endsWith(content, pack.group(1), pack.group(2).equals("idx"))
          : inflatesTo(
              content, Folders.name(requireNonNull(file.getParent())) + Folders.name(file));
    } catch (IOException damaged) {
      return false;
    }
  }

  /** Whether {@code file} may be kept as a hard link: a pack of {@code minBytes}, or its index. */
  public static boolean isShareable(Path file, long minBytes) {
    return CAN_SHARE
        && Folders.name(file).startsWith("pack-")
        && PACK.matcher(Folders.name(file)).matches()
        && file.resolveSibling(Folders.name(file).replace(".idx", ".pack")).toFile().length()
            >= minBytes;
  }

  /** Whether {@code file} is such a pack, and a write to it would reach another hard link too. */
  public static boolean isSharedPack(Path file, long minBytes) throws IOException {
    try {
      return isShareable(file, minBytes) && Folders.isShared(file);
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  /** Puts a copy of {@code pack} in its place, which leaves the old file to its other links. */
  public static void unshare(Path pack) throws IOException {
    // Git removes the drafts that a kill leaves under this prefix.
    try (Draft draft = Draft.in(requireNonNull(pack.getParent()), "tmp_pack_")) {
      try (InputStream in = Files.newInputStream(pack, LinkOption.NOFOLLOW_LINKS);
          FileChannel out =
              FileChannel.open(
                  draft.path(),
                  Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                  PosixFilePermissions.asFileAttribute(
                      PosixFilePermissions.fromString("r--r--r--")))) {
        in.transferTo(Channels.newOutputStream(out));
        out.force(true);
      }
      draft.moveTo(pack);
    }
  }

  /** The digest by which a repository names its objects. */
  public static MessageDigest newDigest(boolean sha256) {
    try {
      return MessageDigest.getInstance(sha256 ? "SHA-256" : "SHA-1");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-1 and SHA-256", e);
    }
  }

  /** A pack ends with its checksum, and its index with that and then its own. */
  private static boolean endsWith(Path content, String checksum, boolean index) throws IOException {
    byte[] found = new byte[checksum.length() / 2];
    try (RandomAccessFile in = new RandomAccessFile(content.toFile(), "r")) {
      in.seek(in.length() - found.length * (index ? 2L : 1L));
      in.readFully(found);
    }
    return HexFormat.of().formatHex(found).equals(checksum);
  }

  private static boolean inflatesTo(Path content, String id) throws IOException {
    try (InputStream in = new InflaterInputStream(Files.newInputStream(content))) {
      MessageDigest digest = newDigest(id.length() == 2 * GitIndex.SHA256_BYTES);
      in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      return HexFormat.of().formatHex(digest.digest()).equals(id);
    }
  }
}
