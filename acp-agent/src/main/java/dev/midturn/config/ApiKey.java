package dev.midturn.config;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The key for one address, and where it comes from.
 *
 * @param secret null if there is none
 * @param variable the variable that holds the key, or would if it were set; null for a saved key,
 *     and for an address that no variable may be sent to
 * @param signIns the folder of saved sign-ins, if a sign-in takes the place of a key
 */
public record ApiKey(@Nullable String secret, @Nullable String variable, @Nullable Path signIns) {
  public static final ApiKey NONE = new ApiKey(null, null);

  public ApiKey(@Nullable String secret, @Nullable String variable) {
    this(secret, variable, null);
  }

  public static ApiKey inVariable(String variable, Map<String, String> env) {
    String text = env.getOrDefault(variable, "").strip();
    return new ApiKey(text.isEmpty() ? null : new Value(text, variable).secret(), variable);
  }

  /** Says where the key comes from, and never what it is. */
  @Override
  public String toString() {
    if (signIns != null) {
      return "your ChatGPT sign-in";
    }
    return secret == null ? "none" : variable == null ? "api-key in the config file" : variable;
  }
}
