package dev.midturn.inbox;

import com.google.gson.annotations.SerializedName;
import dev.midturn.port.Effort;
import dev.midturn.port.ModelChoice;
import org.jspecify.annotations.Nullable;

/**
 * What the user has chosen for one session. It is stored with the session.
 *
 * @param model null to use the configured one
 * @param effort null to use the configured one
 */
public record Preferences(
    Pace steering, Pace followUp, @Nullable ModelChoice model, @Nullable Effort effort) {
  public static final Preferences DEFAULT =
      new Preferences(Pace.ALL, Pace.ONE_AT_A_TIME, null, null);

  /** How many waiting inputs of a mode are delivered together (D4). */
  public enum Pace {
    ALL,
    @SerializedName("one-at-a-time")
    ONE_AT_A_TIME
  }

  public Preferences withSteering(Pace pace) {
    return new Preferences(pace, followUp, model, effort);
  }

  public Preferences withFollowUp(Pace pace) {
    return new Preferences(steering, pace, model, effort);
  }

  public Preferences withModel(ModelChoice choice) {
    return new Preferences(steering, followUp, choice, effort);
  }

  public Preferences withEffort(@Nullable Effort chosen) {
    return new Preferences(steering, followUp, model, chosen);
  }
}
