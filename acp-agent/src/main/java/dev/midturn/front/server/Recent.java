package dev.midturn.front.server;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A small cache of the most recently used values. */
public final class Recent<K, V> {
  private final int capacity;

  @GuardedBy("this")
  private final Map<K, V> values = new LinkedHashMap<>(16, 0.75f, true);

  public Recent(int capacity) {
    this.capacity = capacity;
  }

  public synchronized Optional<V> get(K key) {
    return Optional.ofNullable(values.get(key));
  }

  @CanIgnoreReturnValue
  public synchronized V put(K key, V value) {
    values.put(key, value);
    if (values.size() > capacity) {
      values.remove(values.keySet().iterator().next());
    }
    return value;
  }

  public synchronized void remove(K key) {
    values.remove(key);
  }
}
