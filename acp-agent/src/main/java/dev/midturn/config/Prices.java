package dev.midturn.config;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.port.Usage;
import org.jspecify.annotations.Nullable;

/** US dollars per million tokens. A request with a long prompt may fall into a dearer tier. */
public record Prices(
    double input, double output, double cacheRead, double cacheWrite, @Nullable Tier tier) {
  /** The prices of a request whose input is over {@code tokens}. */
  public record Tier(long tokens, Prices prices) {}

  /** Cached input that has no price of its own costs what other input does. */
  public static Prices of(
      double input,
      double output,
      @Nullable Double cacheRead,
      @Nullable Double cacheWrite,
      @Nullable Tier tier) {
    return new Prices(
        input,
        output,
        requireNonNullElse(cacheRead, input),
        requireNonNullElse(cacheWrite, input),
        tier);
  }

  /** The cost of one request. */
  public double cost(Usage usage) {
    if (tier != null && usage.inputTokens() > tier.tokens()) {
      return tier.prices().cost(usage);
    }
    long fresh = usage.inputTokens() - usage.cacheReadTokens() - usage.cacheWriteTokens();
    return (fresh * input
            + usage.outputTokens() * output
            + usage.cacheReadTokens() * cacheRead
            + usage.cacheWriteTokens() * cacheWrite)
        / 1e6;
  }
}
