package dev.midturn.config;

import dev.midturn.port.ApprovalPolicy;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;

/**
 * A setting as it was typed.
 *
 * @param origin how to name it in an error, such as {@code --max-cost}
 */
public record Value(String text, String origin) {
  /** An http or https address without its trailing slash. */
  public URI url() {
    boolean bareLoopback = text.matches("(localhost|127\\.0\\.0\\.1)([:/].*)?");
    try {
      URI url =
          new URI(
              (bareLoopback ? "http://" + text : text)
                  .replaceFirst("/*(/chat/completions/*)?(?=\\?|$)", ""));
      String authority = url.getRawAuthority();
      if (authority != null && authority.contains("@")) {
        throw new ConfigException(origin + " must not hold a password; set api-key instead");
      }
      if (authority != null && String.valueOf(url.getScheme()).matches("(?i)https?")) {
        return url;
      }
    } catch (URISyntaxException e) {
      // Refused below, in the same words.
    }
    throw new ConfigException(origin + " must be an address such as http://localhost:8080/v1");
  }

  /** An API key, which must be fit for an HTTP header. */
  public String secret() {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) <= ' ' || text.charAt(i) > '~') {
        throw new ConfigException(origin + " holds a space or a character that no key has");
      }
    }
    return text;
  }

  String model() {
    if (text.equals(Settings.DEMO) || Provider.of(text) != null) {
      return text;
    }
    throw mustBe("openai/NAME (any OpenAI-style server), anthropic/NAME, ollama/NAME or demo");
  }

  ApprovalPolicy policy() {
    for (ApprovalPolicy policy : ApprovalPolicy.values()) {
      if (policy.name().equalsIgnoreCase(text)) {
        return policy;
      }
    }
    throw mustBe("ask, edits, all or none");
  }

  int count() {
    return (int) wholeNumber(Integer.MAX_VALUE);
  }

  long wholeNumber(long max) {
    if (text.matches("\\d{1,18}|[1-9]\\d{0,2}([,_ ]\\d{3}){1,5}")) {
      long number = Long.parseLong(text.replaceAll("\\D", ""));
      if (number >= 1 && number <= max) {
        return number;
      }
    }
    throw mustBe("a whole number from 1 to " + max);
  }

  Duration seconds() {
    // A little over 23 days: the most that fits a socket's timeout.
    return Duration.ofSeconds(wholeNumber(2_000_000));
  }

  double dollars() {
    if (text.matches("\\$?(\\d{1,9}(\\.\\d*)?|\\.\\d+)")) {
      return Double.parseDouble(text.replace("$", ""));
    }
    throw mustBe("an amount of dollars such as 2.50");
  }

  private ConfigException mustBe(String expected) {
    return new ConfigException(origin + " must be " + expected + ", not \"" + text + "\"");
  }
}
