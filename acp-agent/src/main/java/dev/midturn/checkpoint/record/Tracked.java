package dev.midturn.checkpoint.record;

import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.git.GitIndex;
import dev.midturn.tool.file.GitRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the index of one work tree says. It is read when first needed, and again once it changes.
 */
final class Tracked {
  private final GitRepository repository;
  private @Nullable Stat indexOfFolders;
  private Set<String> folders = Set.of();

  Tracked(Path workTree) {
    repository = new GitRepository(workTree);
  }

  /** Whether git tracks anything in {@code folder}. If the index is damaged, it may. */
  synchronized boolean hasFilesIn(Path folder) {
    try {
      Stat index = Stat.of(repository.index());
      if (index != null && !index.equals(indexOfFolders)) {
        Set<String> found = new HashSet<>();
        repository.readIndex(entry -> addFolders(entry.path(), found));
        folders = found;
        indexOfFolders = index;
      }
      return index != null && folders.contains(nameOf(folder));
    } catch (IOException e) {
      return true;
    }
  }

  /**
   * Hands {@code reader} the entries whose blobs may be their files byte for byte. Git LFS changes
   * a file's size, which gives it away, but another filter might not.
   */
  void forEachPlainFile(Consumer<GitIndex.Entry> reader) throws IOException {
    Stat index = Stat.of(repository.index());
    if (index != null && !repository.usesSha256() && !repository.hasUnknownFilter()) {
      repository.readIndex(entry -> reader.accept(withoutRace(entry, index.modified())));
    }
  }

  private String nameOf(Path path) {
    String root = repository.root().toString();
    return path.toString().substring(root.length() + (root.endsWith("/") ? 0 : 1));
  }

  /** A file that was written in the same tick as the index may have changed unnoticed. */
  private static GitIndex.Entry withoutRace(GitIndex.Entry entry, long indexWritten) {
    return entry.modified() < indexWritten
        ? entry
        : new GitIndex.Entry(entry.path(), entry.blob(), entry.mode(), 0, 0, 0, entry.size());
  }

  private static void addFolders(String path, Set<String> folders) {
    int end = path.lastIndexOf('/');
    while (end > 0 && folders.add(path.substring(0, end))) {
      end = path.lastIndexOf('/', end - 1);
    }
  }
}
