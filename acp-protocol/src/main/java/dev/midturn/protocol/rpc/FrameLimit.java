package dev.midturn.protocol.rpc;

/**
 * How large one message may be: 32 MiB, or less if the heap could not hold the copies that it
 * takes.
 */
public final class FrameLimit {
  private static final int MAX_MIB = 32;

  /** A message is read, parsed, stored and sent on, and the heap needs room to collect besides. */
  private static final int HEAP_PER_BYTE = 12;

  private static final int MIB =
      (int)
          Math.max(1, Math.min(MAX_MIB, (Runtime.getRuntime().maxMemory() >> 20) / HEAP_PER_BYTE));

  private FrameLimit() {}

  public static int bytes() {
    return MIB << 20;
  }

  /** Follows "is over" in an error. */
  public static String describe() {
    return "the limit of "
        + MIB
        + " MiB"
        + (MIB < MAX_MIB
            ? " that this process's memory allows; raise -Xmx in MIDTURN_JAVA_OPTS"
            : "");
  }
}
