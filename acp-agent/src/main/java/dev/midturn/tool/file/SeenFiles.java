package dev.midturn.tool.file;

import dev.midturn.port.ToolException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which lines of each file the model has seen, so that it overwrites nothing unseen. A read
 * counts only once the model has responded to its result: a write in the same response was composed
 * before the model saw the file.
 */
public final class SeenFiles {
  /** {@code unseenLines} count from 0. The set is never modified. */
  private record Version(Fingerprint text, BitSet unseenLines) {}

  /** What the model knew when it wrote its last response, and its own changes since. */
  private final Map<Path, Version> seen = new HashMap<>();

  /** What it will know besides, once it has read the results that are on their way. */
  private final Map<Path, Version> onTheWay = new HashMap<>();

  private final List<Runnable> whenSeen = new ArrayList<>();

  public synchronized void responded() {
    seen.putAll(onTheWay);
    onTheWay.clear();
    whenSeen.forEach(Runnable::run);
    whenSeen.clear();
  }

  public synchronized void forget() {
    seen.clear();
    onTheWay.clear();
    whenSeen.clear();
  }

  /** Runs {@code action} once the model has responded to the results so far. */
  synchronized void onceSeen(Runnable action) {
    whenSeen.add(action);
  }

  /** A result holds {@code count} lines of {@code text}, from line {@code first} on. */
  synchronized void read(WorkspacePath file, String text, int first, int count) {
    Fingerprint fingerprint = Fingerprint.of(text);
    Version known = latest(file);
    BitSet unseen =
        known != null && known.text().equals(fingerprint)
            ? (BitSet) known.unseenLines().clone()
            : allLines(text);
    unseen.clear(first - 1, first - 1 + count);
    onTheWay.put(file.real(), new Version(fingerprint, unseen));
  }

  /**
   * After its own change, the model has seen all of {@code after} only if it had seen all of {@code
   * before}.
   */
  synchronized void changed(WorkspacePath file, @Nullable String before, String after) {
    if (isEmpty(before)) {
      onTheWay.remove(file.real());
      seen.put(file.real(), new Version(Fingerprint.of(after), new BitSet()));
      return;
    }
    for (Map<Path, Version> versions : List.of(seen, onTheWay)) {
      Version known = versions.get(file.real());
      if (known != null && known.text().equals(Fingerprint.of(before))) {
        versions.put(
            file.real(),
            new Version(
                Fingerprint.of(after),
                known.unseenLines().isEmpty() ? new BitSet() : allLines(after)));
      }
    }
  }

  /** Whether any part of this very text has been put in a result. */
  synchronized boolean hasOpened(WorkspacePath file, String text) {
    Version version = latest(file);
    return version != null && version.text().equals(Fingerprint.of(text));
  }

  /** Refuses to let {@code text} be replaced unless the model has seen all of it. */
  synchronized void requireWhole(WorkspacePath file, @Nullable String text) throws ToolException {
    if (text == null || isEmpty(text)) {
      return;
    }
    Version version = seen.get(file.real());
    boolean current = version != null && version.text().equals(Fingerprint.of(text));
    String problem;
    if (version != null && current && version.unseenLines().isEmpty()) {
      return;
    } else if (onTheWay.containsKey(file.real())) {
      problem =
          "This call came in the same response as your read of %s, before you had seen the file, so nothing was written. Check what the read returned and write again";
    } else if (version == null) {
      problem = "%s exists and you have not read it, so nothing was written. Read it first";
    } else if (!current) {
      problem = "%s has changed since you read it, so nothing was written. Read it again";
    } else {
      problem =
          "You have not seen all of %s as it is now, so nothing was written. Read on from line "
              + (version.unseenLines().nextSetBit(0) + 1);
    }
    throw new ToolException(problem.formatted(file.name()) + ", or change a part with edit_file.");
  }

  private @Nullable Version latest(WorkspacePath file) {
    Version coming = onTheWay.get(file.real());
    return coming != null ? coming : seen.get(file.real());
  }

  private static BitSet allLines(String text) {
    BitSet lines = new BitSet();
    lines.set(0, TextStyle.lineAt(text, Math.max(0, text.length() - 1)));
    return lines;
  }

  private static boolean isEmpty(@Nullable String text) {
    return text == null || TextStyle.plain(text).isEmpty();
  }
}
