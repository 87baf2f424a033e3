package dev.midturn.config;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The key for one address, and where it comes from.
 *
 * @param secret null if there is none
 * @param variable the variable that holds the key, or would if it were set; null for a saved key,
 *     and for an address that no variable may be sent to
 */
public record ApiKey(@Nullable String secret, @Nullable String variable) {
  public static final ApiKey NONE = new ApiKey(null, null);

  public static ApiKey inVariable(String variable, Map<String, String> env) {
    String text = env.getOrDefault(variable, "").strip();
    return new ApiKey(text.isEmpty() ? null : new Value(text, variable).secret(), variable);
  }

  /** Says where the key comes from, and never what it is. */
  @Override
  public String toString() {
    return secret == null ? "none" : variable == null ? "api-key in the config file" : variable;
  }
}
