package dev.midturn.tool;

/** The bound on what a tool tells the model. */
final class Limits {
  /** About 8,000 tokens: a quarter of the smallest default context window. */
  static final int OUTPUT_CHARS = 30_000;

  private Limits() {}
}
