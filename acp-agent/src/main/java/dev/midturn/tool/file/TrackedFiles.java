package dev.midturn.tool.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Knows which files git holds, which anyone who can read the repository can therefore read. An
 * entry in the index is no proof of that, as any command can write one. An entry with the hash of
 * the file's content is.
 */
final class TrackedFiles {
  /** {@code blobs} has the id of each file's content. */
  private record Index(
      FileTime written, boolean sha256, Map<Path, String> blobs, Set<String> ids) {}

  private final Predicate<String> ofInterest;
  private final Map<GitRepository, Index> indexes = new ConcurrentHashMap<>();

  /** Files that git was seen to hold. An edit must not hide one, or it could not be staged. */
  private final Set<Path> proven = ConcurrentHashMap.newKeySet();

  /** Only paths that are {@code ofInterest} will be asked about. */
  TrackedFiles(Predicate<String> ofInterest) {
    this.ofInterest = ofInterest;
  }

  /** The id of the content that the index has for {@code file}. */
  Optional<String> blob(Path file) {
    return indexFor(file).map(index -> index.blobs().get(file));
  }

  /**
   * Whether git has the content of {@code file} under any name, or had it under its own earlier in
   * this session.
   */
  boolean holds(Path file) {
    Index index = indexFor(file).orElse(null);
    if (index == null) {
      return false;
    }
    String own = index.blobs().get(file);
    if (own != null && proven.contains(file)) {
      return true;
    }
    List<String> ids =
        BlobIds.content(file).map(it -> BlobIds.ofCheckout(it, index.sha256())).orElse(List.of());
    if (own != null && ids.contains(own)) {
      proven.add(file);
    }
    return ids.stream().anyMatch(index.ids()::contains);
  }

  private Optional<Index> indexFor(Path file) {
    GitRepository repository = GitRepository.around(file);
    if (repository == null) {
      return Optional.empty();
    }
    try {
      FileTime written = Files.getLastModifiedTime(repository.index());
      Index known = indexes.get(repository);
      if (known == null || !known.written().equals(written)) {
        Map<Path, String> blobs = new HashMap<>();
        repository
            .tracked(ofInterest)
            .forEach((name, id) -> blobs.put(repository.root().resolve(name), id));
        known = new Index(written, repository.usesSha256(), blobs, Set.copyOf(blobs.values()));
        indexes.put(repository, known);
      }
      return Optional.of(known);
    } catch (IOException | InvalidPathException e) {
      return Optional.empty(); // In doubt, the user is asked.
    }
  }
}
