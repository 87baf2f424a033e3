package dev.midturn.session;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What one turn may spend, follow-ups included (D8). Null is no limit; cost is in US dollars. */
public record Budgets(
    int maxRequests,
    @Nullable Duration maxTime,
    @Nullable Long maxTokens,
    @Nullable Double maxCost) {
  public static final Budgets DEFAULT = new Budgets(200, null, null, null);
}
