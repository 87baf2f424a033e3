package dev.midturn.checkpoint.record;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.midturn.checkpoint.archive.Folders;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.git.GitIndex;
import dev.midturn.tool.file.GitRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the index of one work tree says. It is read when first needed, and again once it changes.
 */
final class Tracked {
  /** Git LFS changes a file's size, which gives it away. Another filter might not. */
  private static final Pattern FILTER = Pattern.compile("(?im)^\\s*\\[filter\\s+\"(?!lfs\")");

  private final GitRepository repository;
  private @Nullable Stat indexOfFolders;
  private Set<String> folders = Set.of();

  Tracked(Path workTree) {
    repository = new GitRepository(workTree);
  }

  /** Whether git tracks anything in {@code folder}. If the index is damaged, it may. */
  synchronized boolean hasFilesIn(Path folder) {
    try {
      Stat index = Stat.of(index());
      if (index != null && !index.equals(indexOfFolders)) {
        Set<String> found = new HashSet<>();
        read(entry -> addFolders(entry.path(), found));
        folders = found;
        indexOfFolders = index;
      }
      return index != null && folders.contains(nameOf(folder));
    } catch (IOException e) {
      return true;
    }
  }

  /** The entries whose blobs may be their files byte for byte, by {@link #nameOf}. */
  Map<String, GitIndex.Entry> entries() {
    Map<String, GitIndex.Entry> entries = new HashMap<>();
    try {
      Stat index = Stat.of(index());
      if (index != null && hashBytes() == GitIndex.SHA1_BYTES && !FILTER.matcher(config()).find()) {
        read(entry -> entries.put(entry.path(), withoutRace(entry, index.modified())));
      }
      return entries;
    } catch (IOException e) {
      return Map.of(); // Then the files are copied.
    }
  }

  String nameOf(Path path) {
    String root = repository.root().toString();
    return path.toString().substring(root.length() + (root.endsWith("/") ? 0 : 1));
  }

  /** A file that was written in the same tick as the index may have changed unnoticed. */
  private static GitIndex.Entry withoutRace(GitIndex.Entry entry, long indexWritten) {
    return entry.modified() < indexWritten
        ? entry
        : new GitIndex.Entry(entry.path(), entry.blob(), entry.mode(), 0, 0, 0, entry.size());
  }

  /** A split index has most of its entries in files beside it. */
  private void read(Consumer<GitIndex.Entry> reader) throws IOException {
    for (Path file : Folders.list(requireNonNull(index().getParent()))) {
      if (Folders.name(file).startsWith("sharedindex.")) {
        GitIndex.read(file, hashBytes(), reader);
      }
    }
    GitIndex.read(index(), hashBytes(), reader);
  }

  private int hashBytes() throws IOException {
    return config().contains("objectformat = sha256") ? GitIndex.SHA256_BYTES : GitIndex.SHA1_BYTES;
  }

  private String config() throws IOException {
    Path config = repository.commonFolder().resolve("config");
    return Files.isRegularFile(config) ? Files.readString(config, ISO_8859_1) : "";
  }

  private Path index() {
    return repository.gitFolder().resolve("index");
  }

  private static void addFolders(String path, Set<String> folders) {
    int end = path.lastIndexOf('/');
    while (end > 0 && folders.add(path.substring(0, end))) {
      end = path.lastIndexOf('/', end - 1);
    }
  }
}
