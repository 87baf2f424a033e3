package dev.midturn.protocol.id;

import dev.midturn.protocol.json.Id;
import java.util.concurrent.ThreadLocalRandom;

/** Names a message within its session. All of its chunks share it. */
public record MessageId(String value) implements Id {
  private static final String NOTICE = "notice_";

  /** A fresh id for a message that is not stored, and so has none. */
  public static MessageId random() {
    return withPrefix("msg_");
  }

  /** A fresh id for words of midturn's own, which travel as the agent's message. */
  public static MessageId randomNotice() {
    return withPrefix(NOTICE);
  }

  /** As {@link #randomNotice}, for the words at one place in a journal. */
  public static MessageId notice(long seq) {
    return new MessageId(NOTICE + seq);
  }

  public boolean isNotice() {
    return value.startsWith(NOTICE);
  }

  private static MessageId withPrefix(String prefix) {
    return new MessageId(prefix + Long.toHexString(ThreadLocalRandom.current().nextLong()));
  }

  @Override
  public String toString() {
    return value;
  }
}
