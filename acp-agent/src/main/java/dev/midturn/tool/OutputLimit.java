package dev.midturn.tool;

/** The bound on what a tool tells the model. */
public final class OutputLimit {
  /** About 8,000 tokens: a quarter of the smallest default context window. */
  public static final int CHARS = 30_000;

  private OutputLimit() {}
}
