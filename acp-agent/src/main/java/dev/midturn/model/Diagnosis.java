package dev.midturn.model;

import dev.midturn.config.Endpoint;
import dev.midturn.config.Provider;
import dev.midturn.port.ModelException;
import java.time.Duration;
import java.util.Set;
import java.util.regex.Pattern;

/** What a failure means: whether to try again, and what to tell the user. */
record Diagnosis(Failure failure, Endpoint endpoint) {
  private static final int MAX_DETAIL = 500;
  private static final Pattern OVERFLOW =
      Pattern.compile(
          "context[ _](length|window|size|limit)|maximum (prompt|model) length|prompt is too long"
              + "|(prompt|input) (is )?too long|input token count|request_too_large"
              + "|reduce the length|exceed_context",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern BUSY =
      Pattern.compile("overloaded|rate_limit|\\(api_error\\)", Pattern.CASE_INSENSITIVE);

  /** Whether the same request may succeed a little later. */
  boolean isPassing() {
    int status = failure.status();
    return switch (failure.kind()) {
      case UNREACHABLE, CUT_OFF -> true;
      case SILENT, UNUSABLE -> false;
      case REFUSED ->
          !isOverflow()
              && !failure.detail().contains("insufficient_quota")
              && (status == 408
                  || status == 429
                  || status >= 500
                  || (status == 0 && BUSY.matcher(failure.detail()).find()));
    };
  }

  /** Whether the server may object to something in the request, and not to its size or sender. */
  boolean isAboutContent() {
    // llama.cpp answers 500, and OpenRouter 404, to an image that the model cannot take.
    return Set.of(0, 400, 404, 415, 422, 500).contains(failure.status()) && !isOverflow();
  }

  /** What happened, in one sentence. */
  String summary() {
    String server = "The model server at " + endpoint;
    return switch (failure.kind()) {
      case UNREACHABLE -> server + " cannot be reached: " + detail();
      case CUT_OFF -> server + " broke off its response: " + detail();
      case SILENT -> server + " was silent for " + endpoint.idleTimeout().toSeconds() + " s.";
      case UNUSABLE -> server + " cannot be used: " + detail();
      case REFUSED ->
          server
              + (failure.status() == 0 ? " reported an error" : " answered " + failure.status())
              + ": "
              + detail();
    };
  }

  ModelException toException() {
    return new ModelException(
        isOverflow() ? ModelException.Kind.CONTEXT_OVERFLOW : ModelException.Kind.OTHER,
        (summary() + " " + advice()).strip());
  }

  private boolean isOverflow() {
    return failure.kind() == Failure.Kind.REFUSED
        && failure.status() != 429
        && (failure.status() == 413 || OVERFLOW.matcher(failure.detail()).find());
  }

  private String advice() {
    int status = failure.status();
    Duration wait = failure.retryAfter();
    if (failure.kind() == Failure.Kind.UNREACHABLE) {
      return endpoint.provider() == Provider.OLLAMA
          ? "Start it with `ollama serve`, or correct --base-url."
          : "Check that it is running, and that --base-url is right.";
    } else if (failure.kind() == Failure.Kind.SILENT) {
      return "If it needs longer, raise --idle-timeout.";
    } else if (isOverflow()) {
      return "Set --context-window to what the server really holds, or use /compact.";
    } else if (status == 401 || status == 403) {
      String variable = endpoint.provider().keyVariable();
      return (endpoint.key() == null ? "No API key was sent. Set " : "Check the API key: ")
          + (variable == null ? "" : variable + " or ")
          + "api-key in the config file, or run `midturn setup`.";
    } else if (status == 404 || status == 405) {
      return switch (endpoint.provider()) {
        case OLLAMA -> "Fetch the model with `ollama pull NAME`, or correct --model.";
        case ANTHROPIC -> "Check the model name in --model; `midturn setup` lists the models.";
        case OPENAI ->
            "Check the model name in --model, and --base-url, which usually ends in /v1."
                + " `midturn setup` lists the models.";
      };
    } else if (wait != null) {
      return "It asks for a wait of " + wait.toSeconds() + " s.";
    }
    return "";
  }

  /** The server's words on one line, without the key, and short. */
  private String detail() {
    String key = endpoint.key();
    String words = key == null ? failure.detail() : withoutKey(failure.detail(), key);
    words = words.replaceAll("[\\s\\p{Cc}\\p{Cs}]+", " ").strip();
    if (words.codePointCount(0, words.length()) > MAX_DETAIL) {
      return words.substring(0, words.offsetByCodePoints(0, MAX_DETAIL)) + "…";
    }
    return words.isEmpty() ? "no reason given." : words.matches(".*[.!?]") ? words : words + ".";
  }

  private static String withoutKey(String words, String key) {
    // A placeholder such as "x" must not be taken out of the middle of other words.
    return key.length() < 8
        ? words.replaceAll("(?<!\\w)" + Pattern.quote(key) + "(?!\\w)", "[key]")
        : words.replace(key, "[key]");
  }
}
