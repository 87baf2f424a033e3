package dev.midturn.model.http;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.config.Api;
import dev.midturn.config.ApiKey;
import dev.midturn.config.Endpoint;
import dev.midturn.config.Header;
import dev.midturn.port.Excerpt;
import dev.midturn.port.ModelException;
import java.time.Duration;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a failure means: whether to try again, and what to tell the user.
 *
 * @param requestTokens about how large the failed request was
 */
public record Diagnosis(Failure failure, Endpoint endpoint, long requestTokens) {
  private enum Cause {
    /** The account has run out, and no short wait helps. */
    QUOTA,
    RATE,
    /** One request is over what the account may send in a minute. */
    OVER_RATE_AT_ONCE,
    OVERFLOW,
    KEY,
    NOT_FOUND,
    /** llama.cpp was started without its support for tools. */
    NEEDS_JINJA,
    BUSY,
    OTHER
  }

  private static final int MAX_DETAIL = 500;
  private static final Pattern QUOTA =
      anyCase(
          "insufficient_quota|credit_balance_exhausted|spend_limit|credit balance is too low|usage_limit_exceeded|per-?day|limit: 0\\b");
  private static final Pattern OVER_RATE_AT_ONCE =
      anyCase("request too large.*(tokens per min|TPM)");
  private static final Pattern TOKEN_QUOTA = anyCase("token_count, limit: (\\d{1,12})");
  private static final Pattern UNKNOWN_MODEL =
      anyCase("model[_ ]not[_ ]found|invalid_model|not a valid model|supported API model names");
  private static final Pattern RATE = anyCase("rate_limit|slow_down");
  private static final Pattern BUSY =
      anyCase("overloaded|server_error|(usage|user)_unavailable|\\bapi_error");
  private static final Pattern BAD_KEY =
      anyCase("API_KEY_INVALID|pass a valid API key|incorrect API key");
  private static final Pattern OVERFLOW =
      anyCase(
          "context[ _](length|window|size|limit)|maximum (prompt|model) length|prompt is too long"
              + "|(prompt|input) (is )?too long|input token count|request_too_large|too_many_prompt_tokens"
              + "|reduce the length|exceed_context|token.*exceeds the limit of \\d|exceeded model token limit");
  private static final Pattern STATED_WINDOW =
      anyCase(
          "(?:maximum (?:context|prompt|model) length (?:is|of)|available context size \\(|exceeds the limit of"
              + "|model token limit:|tokens allowed \\(|tokens >|context limit: \\d+ \\+ \\d+ >) ?(\\d{3,9})\\b");

  /** For a request that is too small for its size to matter. */
  public Diagnosis(Failure failure, Endpoint endpoint) {
    this(failure, endpoint, 0);
  }

  /** Whether the same request may succeed a little later. */
  public boolean isPassing() {
    return switch (failure.kind()) {
      case UNREACHABLE, CUT_OFF, GARBLED -> true;
      case SILENT, SIGNED_OUT, UNUSABLE -> false;
      case REFUSED -> cause() == Cause.RATE || cause() == Cause.BUSY;
    };
  }

  /** Whether the server may have refused a part of the request, such as an image or a field. */
  public boolean isAboutContent() {
    // llama.cpp answers 500, and OpenRouter 404, to an image that the model cannot take.
    return failure.kind() == Failure.Kind.REFUSED
        && Set.of(0, 400, 404, 415, 422, 500).contains(failure.status())
        && cause() != Cause.OVERFLOW;
  }

  /** How many tokens the model holds, if this is an overflow that says so. */
  public @Nullable Integer statedWindow() {
    Matcher window = STATED_WINDOW.matcher(failure.detail());
    return cause() == Cause.OVERFLOW && window.find() ? Integer.valueOf(window.group(1)) : null;
  }

  /** What happened, in one sentence. */
  public String summary() {
    String server = "The model server at " + endpoint;
    return switch (failure.kind()) {
      case UNREACHABLE ->
          server
              + " cannot be reached"
              + (endpoint.proxy() == null ? "" : " through " + endpoint.proxy().origin())
              + ": "
              + detail();
      case CUT_OFF -> server + " broke off its response: " + detail();
      case SILENT -> server + " was silent for " + endpoint.idleTimeout().toSeconds() + " s.";
      case GARBLED -> server + " could not read its model's response: " + detail();
      case SIGNED_OUT -> "Your ChatGPT plan cannot be used: " + detail();
      case UNUSABLE -> server + " cannot be used: " + detail();
      case REFUSED ->
          server
              + (failure.status() == 0 ? " reported an error" : " answered " + failure.status())
              + ": "
              + detail();
    };
  }

  public ModelException toException() {
    ModelException.Kind kind =
        switch (cause()) {
          case OVERFLOW, OVER_RATE_AT_ONCE -> ModelException.Kind.CONTEXT_OVERFLOW;
          case KEY -> ModelException.Kind.KEY_REFUSED;
          default -> ModelException.Kind.OTHER;
        };
    return new ModelException(kind, (summary() + " " + advice()).strip());
  }

  private Cause cause() {
    int status = failure.status();
    if (failure.kind() != Failure.Kind.REFUSED) {
      return failure.kind() == Failure.Kind.SIGNED_OUT ? Cause.KEY : Cause.OTHER;
    } else if (status == 402 || says(QUOTA)) {
      return Cause.QUOTA;
    } else if (says(OVER_RATE_AT_ONCE) || exceedsTokenQuota()) {
      return Cause.OVER_RATE_AT_ONCE;
    } else if (status == 429 || (status == 0 && says(RATE))) {
      return Cause.RATE;
    } else if (status == 413 || says(OVERFLOW)) {
      return Cause.OVERFLOW;
    } else if (status == 401 || status == 403 || says(BAD_KEY)) {
      return Cause.KEY;
    } else if (status == 404 || status == 405 || says(UNKNOWN_MODEL)) {
      return Cause.NOT_FOUND;
    } else if (failure.detail().contains("--jinja")) {
      return Cause.NEEDS_JINJA;
    }
    // 501 means "not implemented", which no wait changes.
    boolean busy = status == 408 || (status >= 500 && status != 501) || (status == 0 && says(BUSY));
    return busy ? Cause.BUSY : Cause.OTHER;
  }

  /** Gemini asks for a wait even when the request alone is over the whole quota for a minute. */
  private boolean exceedsTokenQuota() {
    Matcher quota = TOKEN_QUOTA.matcher(failure.detail());
    return quota.find() && requestTokens > Long.parseLong(quota.group(1));
  }

  private String advice() {
    if (failure.kind() == Failure.Kind.UNREACHABLE) {
      return endpoint.api() == Api.OLLAMA
          ? "Start it with `ollama serve`, or correct --base-url."
          : "Check that it is running, and that --base-url is right.";
    } else if (failure.kind() == Failure.Kind.SILENT) {
      return "If it needs longer, raise --idle-timeout.";
    } else if (endpoint.api() == Api.CHAT && failure.detail().contains("/v1/responses")) {
      return "Pass --api responses.";
    }
    return switch (cause()) {
      case QUOTA ->
          endpoint.key().signIns() != null
              ? "Your ChatGPT plan, or midturn's share of it, is used up for now. See https://chatgpt.com/settings/usage."
              : "The account's quota or credit is used up. Raise it with the provider, or choose another model.";
      case RATE ->
          "The account is over its rate limit. Try again later, or choose another model."
              + askedWait();
      case OVER_RATE_AT_ONCE ->
          "One request is over the account's limit for a minute, so waiting cannot help. Set --context-window below that limit, or raise it with the provider.";
      case OVERFLOW -> "Set --context-window to what the server really holds, or use /compact.";
      case KEY -> keyAdvice();
      case NOT_FOUND -> notFoundAdvice();
      case NEEDS_JINJA -> "Start llama-server again with --jinja, which tool calls need.";
      case BUSY -> "Try again later, or choose another model." + askedWait();
      case OTHER -> "";
    };
  }

  private String askedWait() {
    Duration wait = failure.retryAfter();
    return wait == null || wait.toSeconds() == 0
        ? ""
        : " It asks for a wait of " + wait.toSeconds() + " s.";
  }

  private String keyAdvice() {
    ApiKey key = endpoint.key();
    if (key.signIns() != null) {
      return "Run `midturn setup` and choose ChatGPT to sign in.";
    } else if (key.secret() != null) {
      return "Check the API key: " + key + ", or run `midturn setup`.";
    } else if (key.variable() != null) {
      return "No API key was sent. Set " + key.variable() + ", or run `midturn setup`.";
    }
    return ("No API key was sent, since a key variable goes only to its provider's own address. To send one here, put"
            + " `base-url = %s` and `api-key-env = %s` under the model's heading in the config file, or run `midturn setup`.")
        .formatted(endpoint, requireNonNullElse(endpoint.provider().keyVariable(), "VARIABLE"));
  }

  private String notFoundAdvice() {
    return switch (endpoint.api()) {
      case OLLAMA -> "Fetch the model with `ollama pull NAME`, or correct --model.";
      case MESSAGES, GEMINI ->
          "Check the model name in --model; `midturn models` lists the models.";
      case CHAT, RESPONSES ->
          "Check the model name in --model, --api, and --base-url, which usually ends in /v1. `midturn models` lists the models.";
    };
  }

  private boolean says(Pattern words) {
    return words.matcher(failure.detail()).find();
  }

  /** The server's message, shortened to one line and with any key masked. */
  private String detail() {
    String words = without(failure.detail(), endpoint.key().secret());
    for (Header header : endpoint.headers()) {
      words = without(words, header.isSecret() ? header.credential() : null);
    }
    words = Excerpt.abbreviate(words.replaceAll("[\\s\\p{Cc}\\p{Cs}]+", " ").strip(), MAX_DETAIL);
    return words.isEmpty() ? "no reason given." : words.matches(".*[.!?…]") ? words : words + ".";
  }

  private static String without(String words, @Nullable String key) {
    if (key == null) {
      return words;
    }
    // A placeholder such as "x" must not be taken out of the middle of other words.
    return key.length() < 8
        ? words.replaceAll("(?<!\\w)" + Pattern.quote(key) + "(?!\\w)", "[key]")
        : words.replace(key, "[key]");
  }

  private static Pattern anyCase(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }
}
