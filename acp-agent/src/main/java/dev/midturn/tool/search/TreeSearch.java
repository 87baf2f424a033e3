package dev.midturn.tool.search;

import dev.midturn.port.ToolException;
import dev.midturn.tool.file.SecretFiles;
import dev.midturn.tool.search.Omissions.Reason;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Searches batches of files side by side, and gives their matches in the order of the walk. */
final class TreeSearch {
  private static final int BATCH_FILES = 256;

  private final Query query;
  private final SecretFiles secrets;
  private final @Nullable Path consented;
  private final Omissions omissions;
  private final int maxMatches;
  private final List<Findings> batches = new CopyOnWriteArrayList<>();
  private final List<FileTree.Entry> unsearched = new ArrayList<>();
  private final AtomicInteger matches = new AtomicInteger();

  private volatile boolean anyFile;

  /** {@code consented} is the one secret file, if any, that the user lets this search read. */
  TreeSearch(
      Query query,
      SecretFiles secrets,
      @Nullable Path consented,
      Omissions omissions,
      int maxMatches) {
    this.query = query;
    this.secrets = secrets;
    this.consented = consented;
    this.omissions = omissions;
    this.maxMatches = maxMatches;
  }

  void run(FileTree tree, TimedScan scan) throws ToolException {
    tree.walk(
        scan,
        file -> {
          unsearched.add(file);
          if (unsearched.size() == BATCH_FILES) {
            startBatch(scan);
          }
          return matches.get() <= maxMatches;
        });
    startBatch(scan);
  }

  boolean sawAnyFile() {
    return anyFile;
  }

  /** What has been found so far. */
  Findings findings() {
    Findings all = new Findings(maxMatches);
    batches.forEach(all::addAll);
    return all;
  }

  private void startBatch(TimedScan scan) {
    List<FileTree.Entry> files = List.copyOf(unsearched);
    unsearched.clear();
    if (!files.isEmpty()) {
      anyFile = true;
    }
    Findings found = new Findings(maxMatches);
    batches.add(found);
    scan.fork(
        () -> {
          LineFinder finder = new LineFinder(query, scan, found, omissions);
          var unused = files.stream().allMatch(file -> search(file, finder));
          matches.addAndGet(found.lines().size() + (int) found.leftOut());
        });
  }

  /** Returns false once no more matches are wanted. */
  private boolean search(FileTree.Entry file, LineFinder finder) {
    boolean allowed = file.path().equals(consented);
    if (!file.kind().isRegularFile()) {
      omissions.add(file.kind().isSymbolicLink() ? Reason.LINK : Reason.UNREADABLE, file.name());
    } else if (!allowed && secrets.includesByName(file.path(), file.path())) {
      omissions.add(Reason.SECRET, file.name());
    } else {
      return finder.find(file, allowed);
    }
    return true;
  }
}
