package dev.midturn.server;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Protocol 1 gives one item of a list for each request. The list is worked out when its first item
 * is asked for and kept while it is read, so that reading takes linear time and sees one order.
 */
final class Listings<K, T> {
  private static final int MAX_KEPT = 8;

  @GuardedBy("this")
  private final Map<K, List<T>> kept = new LinkedHashMap<>(16, 0.75f, true);

  /** The item that follows the first {@code after} ones. */
  Optional<T> item(K key, long after, Supplier<List<T>> source) {
    List<T> items = after == 0 ? null : recall(key);
    if (items == null) {
      items = source.get();
    }
    boolean atEnd = after >= items.size();
    keep(key, atEnd ? null : items);
    return atEnd ? Optional.empty() : Optional.of(items.get((int) after));
  }

  private synchronized @Nullable List<T> recall(K key) {
    return kept.get(key);
  }

  private synchronized void keep(K key, @Nullable List<T> items) {
    kept.compute(key, (same, earlier) -> items);
    if (kept.size() > MAX_KEPT) {
      kept.remove(kept.keySet().iterator().next());
    }
  }
}
