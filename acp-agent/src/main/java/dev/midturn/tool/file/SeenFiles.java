package dev.midturn.tool.file;

import dev.midturn.port.ToolException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which lines of which version of each file the model has seen, so it replaces no others. */
public final class SeenFiles {
  /** {@code unseenLines} count from 0. */
  private record Version(Fingerprint text, BitSet unseenLines) {}

  private final Map<Path, Version> versions = new HashMap<>();

  /** The model was shown {@code count} lines of {@code text}, from line {@code first} on. */
  synchronized void read(WorkspacePath file, String text, int first, int count) {
    Fingerprint fingerprint = Fingerprint.of(text);
    Version version = versions.get(file.real());
    if (version == null || !version.text().equals(fingerprint)) {
      version = new Version(fingerprint, new BitSet());
      version.unseenLines().set(0, TextStyle.lineAt(text, Math.max(0, text.length() - 1)));
      versions.put(file.real(), version);
    }
    version.unseenLines().clear(first - 1, first - 1 + count);
  }

  /** The model knows all of {@code after} only if it knew all that this was made from. */
  synchronized void changed(WorkspacePath file, @Nullable String before, String after) {
    Version known = before == null ? null : version(file, before);
    if (isEmpty(before) || (known != null && known.unseenLines().isEmpty())) {
      versions.put(file.real(), new Version(Fingerprint.of(after), new BitSet()));
    } else if (known != null) {
      read(file, after, 1, 0);
    }
  }

  /** Whether any part of this very text has been read. */
  synchronized boolean hasOpened(WorkspacePath file, String text) {
    return version(file, text) != null;
  }

  /** Refuses to let {@code text} be replaced unless the model has seen all of it. */
  synchronized void requireWhole(WorkspacePath file, @Nullable String text) throws ToolException {
    if (text == null || isEmpty(text)) {
      return;
    }
    Version version = version(file, text);
    if (version == null) {
      throw new ToolException(
          file.name()
              + (versions.containsKey(file.real())
                  ? " has changed since you read it, so nothing was written. Read it again"
                  : " exists and you have not read it, so nothing was written. Read it first")
              + ", or change a part with edit_file.");
    } else if (!version.unseenLines().isEmpty()) {
      throw new ToolException(
          ("You have not seen all of %s as it is now, so nothing was written. Read on from line %s,"
                  + " or change a part with edit_file.")
              .formatted(file.name(), version.unseenLines().nextSetBit(0) + 1));
    }
  }

  private @Nullable Version version(WorkspacePath file, String text) {
    Version version = versions.get(file.real());
    return version != null && version.text().equals(Fingerprint.of(text)) ? version : null;
  }

  private static boolean isEmpty(@Nullable String text) {
    return text == null || TextStyle.plain(text).isEmpty();
  }
}
