package dev.midturn.config;

import dev.midturn.port.Usage;

/** US dollars per million tokens. */
public record Prices(double input, double output, double cacheRead, double cacheWrite) {
  public double cost(Usage usage) {
    long fresh = usage.inputTokens() - usage.cacheReadTokens() - usage.cacheWriteTokens();
    return (fresh * input
            + usage.outputTokens() * output
            + usage.cacheReadTokens() * cacheRead
            + usage.cacheWriteTokens() * cacheWrite)
        / 1e6;
  }
}
