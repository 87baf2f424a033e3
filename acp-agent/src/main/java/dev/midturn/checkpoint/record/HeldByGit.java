package dev.midturn.checkpoint.record;

import dev.midturn.checkpoint.archive.Contents;
import dev.midturn.checkpoint.tree.Stat;
import dev.midturn.git.Git;
import dev.midturn.port.AbortSignal;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The files of one work tree that need no copy, because the archive has them among git's objects.
 * The index names a blob for each file, but only a blob that the archive has, and that is as long
 * as the file, is the file: line ends may have been converted, and a clone may lack its objects. It
 * holds only numbers, since a large repository has hundreds of thousands of files.
 */
final class HeldByGit {
  static final HeldByGit NOTHING = new HeldByGit(new long[0], new long[0]);

  private final long[] sortedStamps;
  private final long[] idsByStamp;
  private final long[] ids;
  private boolean idsAreSorted;

  private HeldByGit(long[] stamps, long[] ids) {
    sortedStamps = stamps.clone();
    Arrays.sort(sortedStamps);
    idsByStamp = new long[ids.length];
    for (int i = 0; i < ids.length; i++) {
      idsByStamp[Arrays.binarySearch(sortedStamps, stamps[i])] = ids[i];
    }
    this.ids = ids;
  }

  /** {@code archive} runs in the repository with the objects that are kept. */
  static HeldByGit read(Tracked tracked, Git archive, AbortSignal abort) {
    LongStream.Builder stamps = LongStream.builder();
    LongStream.Builder ids = LongStream.builder();
    IntStream.Builder sizes = IntStream.builder();
    StringBuilder blobs = new StringBuilder();
    try {
      tracked.forEachPlainFile(
          entry -> {
            stamps.add(Stat.stamp(entry.changed(), entry.modified(), entry.inode(), entry.size()));
            ids.add(Contents.idOf(entry.blob()));
            sizes.add(entry.size());
            blobs.append(entry.blob()).append('\n');
          });
      String check = "--batch-check=%(objectsize)";
      Iterator<String> blobSizes =
          archive
              .run(abort, blobs.toString(), 2 * blobs.length(), "cat-file", "--buffer", check)
              .output()
              .lines()
              .iterator();
      int[] fileSizes = sizes.build().toArray();
      IntStream.Builder confirmed = IntStream.builder();
      for (int i = 0; i < fileSizes.length && blobSizes.hasNext(); i++) {
        if (blobSizes.next().equals(Integer.toString(fileSizes[i]))) {
          confirmed.add(i);
        }
      }
      int[] places = confirmed.build().toArray();
      return new HeldByGit(pick(stamps, places), pick(ids, places));
    } catch (IOException noGitOrADamagedIndex) {
      return NOTHING;
    }
  }

  /** The id of a file that has not been touched since git last read it. */
  OptionalLong idOf(Stat stat) {
    int place = Arrays.binarySearch(sortedStamps, stat.stamp());
    return place < 0 ? OptionalLong.empty() : OptionalLong.of(idsByStamp[place]);
  }

  synchronized boolean holds(long id) {
    if (!idsAreSorted) {
      Arrays.sort(ids);
      idsAreSorted = true;
    }
    return Arrays.binarySearch(ids, id) >= 0;
  }

  private static long[] pick(LongStream.Builder values, int[] places) {
    long[] all = values.build().toArray();
    return Arrays.stream(places).mapToLong(place -> all[place]).toArray();
  }
}
