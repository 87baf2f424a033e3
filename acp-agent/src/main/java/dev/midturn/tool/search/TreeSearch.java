package dev.midturn.tool.search;

import dev.midturn.port.ToolException;
import dev.midturn.tool.file.WorkspaceBoundary;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** Searches batches of files side by side, and gives their matches in the order of the walk. */
final class TreeSearch {
  private static final int BATCH_FILES = 256;

  private final Pattern pattern;
  private final WordScanner candidates;
  private final int maxMatches;
  private final List<Findings> batches = new CopyOnWriteArrayList<>();
  private final List<FileTree.Entry> unsearched = new ArrayList<>();
  private final AtomicInteger matches = new AtomicInteger();

  TreeSearch(Pattern pattern, int maxMatches) {
    this.pattern = pattern;
    this.candidates = new WordScanner(RequiredWords.of(pattern.pattern()));
    this.maxMatches = maxMatches;
  }

  void run(WorkspaceBoundary boundary, Glob glob, TimedScan scan) throws ToolException {
    FileTree.walk(
        boundary,
        glob,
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

  /** What has been found so far. */
  Findings findings() {
    Findings all = new Findings(maxMatches);
    batches.forEach(all::addAll);
    return all;
  }

  private void startBatch(TimedScan scan) {
    List<FileTree.Entry> files = List.copyOf(unsearched);
    unsearched.clear();
    Findings found = new Findings(maxMatches);
    batches.add(found);
    scan.fork(
        () -> {
          LineFinder finder = new LineFinder(pattern, candidates, scan, found);
          var unused = files.stream().allMatch(finder::find);
          matches.addAndGet(found.lines().size() + (int) found.leftOut());
        });
  }
}
