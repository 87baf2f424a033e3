package dev.midturn.front.server.zcoder;

import dev.midturn.front.server.Recent;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Protocol 1 gives one item of a list for each request. The list is worked out when its first item
 * is asked for and kept while it is read, so that reading takes linear time and sees one order.
 */
final class Listings<K, T> {
  private final Recent<K, List<T>> kept = new Recent<>(8);

  /** The item that follows the first {@code after} ones. */
  Optional<T> item(K key, long after, Supplier<List<T>> source) {
    List<T> items =
        kept.get(key).filter(earlier -> after > 0).orElseGet(() -> kept.put(key, source.get()));
    if (after >= items.size()) {
      kept.remove(key);
      return Optional.empty();
    }
    return Optional.of(items.get((int) after));
  }
}
