package dev.midturn.front.terminal;

import dev.midturn.front.terminal.editor.LocalFiles;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * The folder's name and its branch. A command can switch that, so it is read again now and then.
 */
final class PlaceLabel implements Supplier<String> {
  private static final Duration MAX_AGE = Duration.ofSeconds(1);

  private final LocalFiles files;
  private String label = "";
  private long readAt;

  PlaceLabel(LocalFiles files) {
    this.files = files;
  }

  @Override
  public String get() {
    if (label.isEmpty() || System.nanoTime() - readAt > MAX_AGE.toNanos()) {
      String branch =
          files.branch().map(it -> " (" + it.replaceFirst("^branch ", "") + ")").orElse("");
      label = files.folder().toFile().getName() + branch;
      readAt = System.nanoTime();
    }
    return label;
  }
}
