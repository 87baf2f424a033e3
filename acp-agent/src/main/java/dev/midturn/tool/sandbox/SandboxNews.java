package dev.midturn.tool.sandbox;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What one agent's model is still to be told of the sandbox. It hears each item once. */
public final class SandboxNews implements AutoCloseable {
  private final Set<SandboxNews> audience;

  @GuardedBy("this")
  private final Set<String> told = new HashSet<>();

  @GuardedBy("this")
  private final List<String> untold = new ArrayList<>();

  /** It leaves the {@code audience} when it is closed. */
  SandboxNews(Set<SandboxNews> audience) {
    this.audience = audience;
  }

  synchronized void add(String item) {
    if (told.add(item)) {
      untold.add(item);
    }
  }

  public synchronized List<String> take() {
    List<String> taken = List.copyOf(untold);
    untold.clear();
    return taken;
  }

  /** The model may have lost what it was told, so the next command tells it again. */
  public synchronized void retell() {
    told.clear();
  }

  @Override
  public void close() {
    audience.remove(this);
  }
}
