package dev.midturn.inbox;

import com.google.gson.annotations.SerializedName;
import org.jspecify.annotations.Nullable;

/**
 * What the user has chosen for one session. It is stored with the session.
 *
 * @param model null to use the configured one
 */
public record Preferences(Pace steering, Pace followUp, @Nullable String model) {
  public static final Preferences DEFAULT = new Preferences(Pace.ALL, Pace.ONE_AT_A_TIME, null);

  /** How many waiting inputs of a mode are delivered together (D4). */
  public enum Pace {
    ALL,
    @SerializedName("one-at-a-time")
    ONE_AT_A_TIME
  }

  public Preferences withSteering(Pace pace) {
    return new Preferences(pace, followUp, model);
  }

  public Preferences withFollowUp(Pace pace) {
    return new Preferences(steering, pace, model);
  }

  public Preferences withModel(String name) {
    return new Preferences(steering, followUp, name);
  }
}
