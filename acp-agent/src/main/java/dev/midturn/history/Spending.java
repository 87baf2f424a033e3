package dev.midturn.history;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.port.Usage;
import org.jspecify.annotations.Nullable;

/** What model requests have used up. {@code cost} is in US dollars, and null with no price. */
public record Spending(int requests, Usage usage, @Nullable Double cost) {
  public static final Spending NONE = new Spending(0, Usage.NONE, null);

  public Spending plus(Spending more) {
    Double total =
        more.cost == null ? cost : Double.valueOf(more.cost + requireNonNullElse(cost, 0.0));
    return new Spending(requests + more.requests, usage.plus(more.usage), total);
  }
}
