package dev.midturn.tool.search;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.tool.OutputLimit;
import java.util.ArrayList;
import java.util.List;

/** The first lines that a scan finds, and a count of the rest. The scan adds while a tool looks. */
final class Findings {
  private final int maxLines;

  @GuardedBy("this")
  private final List<String> lines = new ArrayList<>();

  @GuardedBy("this")
  private int chars;

  @GuardedBy("this")
  private long leftOut;

  Findings(int maxLines) {
    this.maxLines = maxLines;
  }

  int maxLines() {
    return maxLines;
  }

  /** Returns whether there was room. */
  @CanIgnoreReturnValue
  synchronized boolean add(String line) {
    if (leftOut > 0 || lines.size() == maxLines || chars + line.length() >= OutputLimit.CHARS) {
      leftOut++;
      return false;
    }
    lines.add(line);
    chars += line.length() + 1;
    return true;
  }

  synchronized void addAll(Findings later) {
    later.lines().forEach(this::add);
    leftOut += later.leftOut();
  }

  synchronized List<String> lines() {
    return new ArrayList<>(lines);
  }

  synchronized long leftOut() {
    return leftOut;
  }
}
