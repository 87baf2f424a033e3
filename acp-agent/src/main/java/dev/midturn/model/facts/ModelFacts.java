package dev.midturn.model.facts;

import dev.midturn.config.ModelSettings;
import dev.midturn.config.Prices;
import org.jspecify.annotations.Nullable;

/**
 * A model's limits, prices and abilities. Null means unknown.
 *
 * @param window how many tokens a request may hold
 */
public record ModelFacts(
    @Nullable Integer window,
    @Nullable Integer maxOutput,
    @Nullable Prices prices,
    @Nullable Boolean takesImages,
    @Nullable Boolean reasons) {
  public static final ModelFacts UNKNOWN = new ModelFacts(null, null, null, null, null);

  /** Lists write 0 for a limit that they do not know. */
  public ModelFacts {
    window = window == null || window <= 0 ? null : window;
    maxOutput = maxOutput == null || maxOutput <= 0 ? null : maxOutput;
  }

  /** The facts that the user has set. */
  public static ModelFacts of(ModelSettings settings) {
    return new ModelFacts(settings.contextWindow(), null, settings.prices(), null, null);
  }

  /** These facts, with their gaps filled from {@code other}. */
  public ModelFacts or(ModelFacts other) {
    return new ModelFacts(
        window == null ? other.window : window,
        maxOutput == null ? other.maxOutput : maxOutput,
        prices == null ? other.prices : prices,
        takesImages == null ? other.takesImages : takesImages,
        reasons == null ? other.reasons : reasons);
  }
}
