package dev.midturn.config;

import dev.midturn.inbox.Timing;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Effort;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A setting as it was typed.
 *
 * @param origin how to name it in an error, such as {@code --max-cost}
 */
public record Value(String text, String origin) {
  /** An http or https address without its trailing slash. */
  public URI url() {
    boolean bareLoopback = text.matches("(localhost|127\\.0\\.0\\.1)([:/].*)?");
    String[] parts = (bareLoopback ? "http://" + text : text).split("\\?", 2);
    // People paste the address that a request goes to, where its base is wanted.
    parts[0] = parts[0].replaceFirst("(?<!/)(/+(chat/completions|responses))?/*$", "");
    try {
      URI url = new URI(String.join("?", parts));
      String authority = url.getRawAuthority();
      if (authority != null && authority.contains("@")) {
        throw new ConfigException(origin + " must not hold a password; set api-key instead");
      }
      if (authority != null && String.valueOf(url.getScheme()).matches("(?i)https?")) {
        return url;
      }
    } catch (URISyntaxException e) {
      // The exception below covers this case too.
    }
    throw new ConfigException(origin + " must be an address such as http://localhost:8080/v1");
  }

  URI urlOrFile() {
    if (text.startsWith("/")) {
      return Path.of(text).toUri();
    }
    return text.startsWith("file:/") ? URI.create(text.replace(" ", "%20")) : url();
  }

  /** An API key, which must be fit for an HTTP header. */
  public String secret() {
    if (!text.matches("[!-~]*")) {
      throw new ConfigException(origin + " holds a space or a character that no key has");
    }
    return text;
  }

  String model() {
    if (text.equals(Settings.DEMO) || Provider.of(text) != null) {
      return text;
    }
    throw mustBe(
        "openai/NAME (any OpenAI-style server), chatgpt/NAME, anthropic/NAME, google/NAME, openrouter/NAME, deepseek/NAME, mistral/NAME, ollama/NAME or demo");
  }

  /** The name of a variable. It is not repeated in the error, since it may be a pasted key. */
  public String variableName() {
    if (text.matches("\\$?[A-Za-z_]\\w{0,63}|\\$\\{[A-Za-z_]\\w{0,63}}")) {
      return text.replaceAll("\\W", "");
    }
    throw new ConfigException(origin + " must be the name of a variable, such as OPENAI_API_KEY");
  }

  Header header() {
    String[] parts = text.split(":", 2);
    if (parts.length == 2
        && parts[0].strip().matches("[\\w.-]+")
        && parts[1].strip().matches("[ -~]+")) {
      return new Header(parts[0].strip(), parts[1].strip());
    }
    throw new ConfigException(origin + " must be \"Name: value\", in ASCII");
  }

  /** Absolute paths, or ones from the home folder, separated by commas or colons. */
  List<Path> folders(Path home) {
    List<Path> folders = new ArrayList<>();
    for (String item : text.split("[,:]", -1)) {
      String name =
          item.replaceAll("^[\\s\"'“‘]+|[\\s\"'”’]+$", "")
              .replaceFirst("^\\$(HOME|\\{HOME})(?=/|$)", "~");
      if (name.equals("~") || name.startsWith("~/")) {
        folders.add(Path.of(home.toString(), name.substring(1)));
      } else if (name.startsWith("/")) {
        folders.add(Path.of(name));
      } else if (!name.isEmpty()) {
        throw mustBe("folders that start with / or ~/, separated by commas");
      }
    }
    return List.copyOf(folders);
  }

  /** Host names, each perhaps after {@code private:} or {@code *.}. A URL stands for its host. */
  public List<String> hosts() {
    List<String> hosts = new ArrayList<>();
    for (String item : text.toLowerCase(Locale.ROOT).split("[,\\s\"'“‘”’]+", -1)) {
      String host =
          item.replaceFirst("https?://", "").replaceFirst("(?<![:\\]])\\.?(:\\d+)?(/.*)?$", "");
      if (host.matches("(private:)?((\\*\\.)?\\w[\\w.-]*|\\[[0-9a-f:]+])")) {
        hosts.add(host.replaceAll("[\\[\\]]", ""));
      } else if (!item.isEmpty()) {
        throw mustBe("host names such as example.org or *.example.org, separated by commas");
      }
    }
    return List.copyOf(hosts);
  }

  Api api() {
    return oneOf(Api.CHAT, Api.RESPONSES);
  }

  Timing timing() {
    return oneOf(Timing.HOLD, Timing.AFTER_BATCH);
  }

  Effort effort() {
    return oneOf(Effort.values());
  }

  ApprovalPolicy policy() {
    return oneOf(ApprovalPolicy.values());
  }

  public int count() {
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

  @SafeVarargs
  private <E extends Enum<E>> E oneOf(E... choices) {
    List<String> names = new ArrayList<>();
    for (E choice : choices) {
      if (choice.name().equalsIgnoreCase(text.replace('-', '_'))) {
        return choice;
      }
      names.add(choice.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }
    String last = names.remove(names.size() - 1);
    throw mustBe(String.join(", ", names) + " or " + last);
  }

  private ConfigException mustBe(String expected) {
    return new ConfigException(origin + " must be " + expected + ", not \"" + text + "\"");
  }
}
