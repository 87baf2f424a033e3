package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Knows which files git holds, which anyone who can read the repository can therefore read. An
 * entry in the index is no proof of that, as any command can write one. An entry with the hash of
 * the file's content is.
 */
final class TrackedFiles {
  private static final int MAX_BYTES = 1 << 20;
  private static final int SHA1_BYTES = 20;

  private record Index(FileTime written, Map<String, byte[]> blobs) {}

  private final Predicate<String> ofInterest;
  private final Map<GitRepository, Index> indexes = new ConcurrentHashMap<>();

  /** These stay known when they are edited, or they could not be staged again. */
  private final Set<Path> proven = ConcurrentHashMap.newKeySet();

  /** Only paths that are {@code ofInterest} will be asked about. */
  TrackedFiles(Predicate<String> ofInterest) {
    this.ofInterest = ofInterest;
  }

  /** Whether the index names {@code file} at all. */
  boolean lists(Path file) {
    return blob(file) != null;
  }

  /** Whether git has the content that {@code file} has, or had earlier in this session. */
  boolean holds(Path file) {
    byte[] blob = blob(file);
    if (blob != null && !proven.contains(file) && hasContent(file, blob)) {
      proven.add(file);
    }
    return blob != null && proven.contains(file);
  }

  private byte @Nullable [] blob(Path file) {
    GitRepository repository = GitRepository.around(file);
    if (repository == null) {
      return null;
    }
    try {
      FileTime written = Files.getLastModifiedTime(repository.index());
      Index known = indexes.get(repository);
      if (known == null || !known.written().equals(written)) {
        known = new Index(written, repository.tracked(ofInterest));
        indexes.put(repository, known);
      }
      return known.blobs().get(repository.root().relativize(file).toString());
    } catch (IOException | InvalidPathException e) {
      return null; // In doubt, the user is asked.
    }
  }

  private static boolean hasContent(Path file, byte[] blob) {
    try {
      if (!Files.isRegularFile(file) || Files.size(file) > MAX_BYTES) {
        return false;
      }
      byte[] content = Files.readAllBytes(file);
      // Git may have changed the line ends as it checked the file out.
      byte[] withLf = new String(content, ISO_8859_1).replace("\r\n", "\n").getBytes(ISO_8859_1);
      return isBlob(content, blob) || isBlob(withLf, blob);
    } catch (IOException | NoSuchAlgorithmException e) {
      return false;
    }
  }

  private static boolean isBlob(byte[] content, byte[] id) throws NoSuchAlgorithmException {
    MessageDigest digest = MessageDigest.getInstance(id.length == SHA1_BYTES ? "SHA-1" : "SHA-256");
    digest.update(("blob " + content.length + "\0").getBytes(ISO_8859_1));
    return Arrays.equals(digest.digest(content), id);
  }
}
