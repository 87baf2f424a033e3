package dev.midturn.checkpoint.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.checkpoint.tree.Version;
import dev.midturn.git.ObjectFiles;
import dev.midturn.io.Draft;
import dev.midturn.io.OwnerOnly;
import dev.midturn.tool.file.BlobIds;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.ZipException;
import org.apache.commons.io.function.IOConsumer;

/**
 * The bytes of a workspace's files. The objects of the user's repositories are kept in a repository
 * of the archive's own, so what they hold needs no other copy. Large packs are kept as hard links,
 * which commands are then not allowed to write. All else is copied.
 */
public final class Contents {

  private final Path blobs;
  private final Path repository;
  private final AtomicLong addedBytes;

  Contents(Path folder, AtomicLong addedBytes) {
    this.blobs = folder.resolve("blobs");
    this.repository = folder.resolve("git");
    this.addedBytes = addedBytes;
  }

  /** The {@link Version#id} of a file's content. */
  public static long idOf(Path file) throws IOException {
    MessageDigest digest = BlobIds.digest(Files.size(file), false);
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    }
    return ByteBuffer.wrap(digest.digest()).getLong();
  }

  /** The {@link Version#id} of a blob that git names in hexadecimal. */
  public static long idOf(String blob) {
    return HexFormat.fromHexDigitsToLong(blob, 0, 16);
  }

  /** As in git, the content of a link is its target. */
  public static long idOfLink(Path link) throws IOException {
    byte[] target = target(link);
    return ByteBuffer.wrap(BlobIds.digest(target.length, false).digest(target)).getLong();
  }

  /** Copies a file or a link, and returns the id of what was copied. */
  @CanIgnoreReturnValue
  public long keep(Path path, Stat stat) throws IOException {
    return keep(
        draft -> {
          if (stat.isLink()) {
            Files.write(draft, target(path));
          } else {
            Files.copy(path, draft, NOFOLLOW_LINKS);
          }
        });
  }

  /** Keeps what {@code source} writes to the path that it is given. */
  public long keep(IOConsumer<Path> source) throws IOException {
    try (Draft draft = draft()) {
      source.accept(draft.path());
      long id = idOf(draft.path());
      install(draft, blob(id));
      return id;
    }
  }

  /** Keeps a file that is large, shrinks well and is seldom needed again, such as git's index. */
  public long keepCompressed(Path file) throws IOException {
    try (Draft draft = draft();
        FileChannel in = FileChannel.open(file, NOFOLLOW_LINKS)) {
      MessageDigest digest = BlobIds.digest(in.size(), false);
      Binary.deflate(
          Files.newOutputStream(draft.path()),
          out -> Channels.newInputStream(in).transferTo(new DigestOutputStream(out, digest)));
      long id = ByteBuffer.wrap(digest.digest()).getLong();

      install(draft, compressed(blob(id)));
      return id;
    }
  }

  /** Makes a plain copy of what {@link #keepCompressed} has kept. False if there is none intact. */
  public boolean expand(long id) throws IOException {
    try (InputStream in = Binary.unpack(Files.readAllBytes(compressed(blob(id))))) {
      return keep(draft -> Files.copy(in, draft)) == id;
    } catch (NoSuchFileException | ZipException | EOFException missingOrDamaged) {
      return false;
    }
  }

  /** Keeps a pack at no cost. False if it is damaged, on another disk, or not the user's. */
  public boolean linkGitObject(Path pack) throws IOException {
    Path kept = gitObject(pack);
    OwnerOnly.createFolder(requireNonNull(kept.getParent()));
    try {
      return ObjectFiles.isIntact(pack, pack) && Files.exists(Files.createLink(kept, pack));
    } catch (IOException e) {
      return false;
    }
  }

  /** False if the object is damaged or half written, since other files will depend on it. */
  public boolean copyGitObject(Path object) throws IOException {
    try (Draft draft = draft()) {
      if (!ObjectFiles.isIntact(object, Files.copy(object, draft.path(), NOFOLLOW_LINKS))) {
        return false;
      }
      Sweep.markInUse(draft.path());
      install(draft, gitObject(object));
      return true;
    }
  }

  /** Whether the archive has {@code object} byte for byte. If so, no sweep takes it for unused. */
  public boolean hasGitObject(Path object) throws IOException {
    Path kept = gitObject(object);
    Sweep.markInUse(kept);
    return Files.mismatch(kept, object) < 0;
  }

  /** Where the archive has its own copy of {@code version} of {@code path}, if it has one. */
  public Path fileOf(Path path, Version version) {
    return version.kind() == Version.Kind.GIT_OBJECT ? gitObject(path) : blob(version.id());
  }

  /** Makes {@code target}, which must not exist, that version of {@code path}. */
  public void write(Path path, Version version, Path target) throws IOException {
    Path kept = fileOf(path, version);
    if (version.kind() == Version.Kind.LINK) {
      Files.createSymbolicLink(target, Path.of(Files.readString(kept)));
      return;
    }
    // It is private until it has its mode, since it may hold a secret.
    try (OutputStream out =
        Files.newOutputStream(Files.createFile(target, OwnerOnly.FILE), StandardOpenOption.WRITE)) {
      Files.copy(kept, out);
    }
    setMode(target, version.mode());
  }

  /** Some disks have no modes, such as exFAT and a container's shared folders. */
  public static void setMode(Path path, int mode) throws IOException {
    try {
      Files.setAttribute(path, "unix:mode", mode);
    } catch (FileSystemException notPermitted) {
      // If the mode matters on this disk, the undo reports the path as left alone.
    }
  }

  /** A bare repository with all the objects that are kept. */
  public synchronized Path repository() throws IOException {
    if (existingRepository().isEmpty()) {
      OwnerOnly.createFolder(repository.resolve("refs"));
      OwnerOnly.createFolder(gitObjects());
      OwnerOnly.replace(repository.resolve("HEAD"), "ref: refs/heads/none\n");
    }
    return repository;
  }

  /** Empty if no snapshot has relied on git yet. */
  public Optional<Path> existingRepository() {
    return Optional.of(repository).filter(it -> Files.exists(it.resolve("HEAD")));
  }

  Path blobs() {
    return blobs;
  }

  static Path compressed(Path blob) {
    return blob.resolveSibling(blob.getFileName() + ".z");
  }

  Path gitObjects() {
    return repository.resolve("objects");
  }

  private Path gitObject(Path object) {
    int names = object.getNameCount();
    return gitObjects().resolve(object.subpath(names - 2, names));
  }

  private Path blob(long id) {
    String name = HexFormat.of().toHexDigits(id);
    return blobs.resolve(name.substring(0, 1)).resolve(name.substring(1));
  }

  /** Drafts are among the blobs, so that a sweep removes those that a kill has left. */
  private Draft draft() throws IOException {
    return Draft.in(OwnerOnly.createFolder(blobs.resolve("drafts")), "");
  }

  private void install(Draft draft, Path kept) throws IOException {
    addedBytes.addAndGet(Files.size(draft.path()));
    OwnerOnly.createFolder(requireNonNull(kept.getParent()));
    draft.moveTo(kept);
  }

  /** In the form in which Java writes a target back, so that a restored link has the same id. */
  private static byte[] target(Path link) throws IOException {
    return Path.of(Files.readSymbolicLink(link).toString()).toString().getBytes(UTF_8);
  }
}
