package dev.midturn.model.format;

import dev.midturn.port.Message;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The ids under which one conversation's calls are sent. Those that a server would refuse, or that
 * repeat, become nine letters and digits, which every server takes. A new id depends only on
 * earlier calls, so every request has the same ids and the cache still hits.
 */
public final class CallIds {
  private static final int RADIX = 36;
  private static final long SMALLEST = Long.parseLong("100000000", RADIX);

  private final Set<String> used = new HashSet<>();
  private final Map<String, String> latest = new HashMap<>();

  /** An id for a call that came without one. Mistral takes only nine letters and digits. */
  static String random() {
    return Long.toHexString(ThreadLocalRandom.current().nextLong(1L << 32, 1L << 36));
  }

  public String ofCall(String id, boolean acceptable) {
    String sent = id;
    if (!acceptable || used.contains(id)) {
      long number = ((long) used.size() << Integer.SIZE) + Integer.toUnsignedLong(id.hashCode());
      do {
        sent = Long.toString(SMALLEST + number++ % (SMALLEST * (RADIX - 1)), RADIX);
      } while (used.contains(sent));
    }
    used.add(sent);
    latest.put(id, sent);
    return sent;
  }

  public String ofResult(Message.Result result) {
    return latest.getOrDefault(result.callId(), result.callId());
  }
}
