package dev.midturn.model.openai;

import dev.midturn.config.Endpoint;
import dev.midturn.config.ModelSettings;
import dev.midturn.config.Provider;
import dev.midturn.model.format.Alternation;
import dev.midturn.model.format.ResponseDraft;
import dev.midturn.model.format.Wire;
import dev.midturn.model.http.ModelServer;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Chat Completions. Each of its many servers departs from it in its own ways. */
public record ChatWire(String model, Set<Habit> habits) implements Wire {
  /** One such departure. It is known from the model's name or address, or learnt from an error. */
  public enum Habit {
    ALTERNATING_ROLES,
    NINE_CHARACTER_IDS,
    /** A step with calls needs a {@code reasoning_content}, if only an empty one. */
    THOUGHT_IN_EVERY_STEP,
    /** A step with calls needs Gemini's signature, or Google's placeholder for one. */
    SIGNATURE_IN_EVERY_STEP,
    /** {@code reasoning} only repeats {@code reasoning_details}, and never goes back. */
    REASONING_IS_AN_ECHO,
    /** Claude caches nothing unless the request has {@code cache_control}. */
    CACHES_ON_REQUEST,
    /** The server finds a conversation's cache by {@code prompt_cache_key}. */
    CACHES_BY_KEY,
    /** OpenRouter keeps a {@code session_id} with the provider that holds its cache. */
    ROUTES_BY_SESSION,
    NO_USAGE_OPTION,
    NO_THOUGHTS
  }

  private static final Pattern UNKNOWN_FIELD =
      Pattern.compile(
          "(?i)extra.(inputs|forbidden)|unknown|unrecognized|unsupported|not (permitted|allowed)");

  public static ChatWire of(ModelSettings model) {
    Endpoint endpoint = model.endpoint();
    String name = model.id().toLowerCase(Locale.ROOT);
    boolean mistral = endpoint.isOf(Provider.MISTRAL) || Alternation.isMistral(name);
    boolean routed = endpoint.isOf(Provider.OPENROUTER);
    return new ChatWire(model.id(), Set.of())
        .with(Habit.ALTERNATING_ROLES, mistral)
        .with(Habit.NINE_CHARACTER_IDS, mistral)
        .with(
            Habit.THOUGHT_IN_EVERY_STEP,
            endpoint.isOf(Provider.DEEPSEEK) || (!routed && name.contains("deepseek")))
        .with(Habit.SIGNATURE_IN_EVERY_STEP, !routed && name.matches("(models/)?gemini.*"))
        .with(Habit.REASONING_IS_AN_ECHO, routed)
        .with(
            Habit.CACHES_ON_REQUEST,
            name.matches("(.*/)?~?anthropic/.*") || (routed && name.contains("claude")))
        .with(
            Habit.CACHES_BY_KEY,
            Provider.at(endpoint.url()) == Provider.OPENAI || endpoint.isOf(Provider.MISTRAL))
        .with(Habit.ROUTES_BY_SESSION, routed);
  }

  @Override
  public String path() {
    return "/chat/completions";
  }

  @Override
  public int maxTools() {
    return 128;
  }

  @Override
  public boolean alternates() {
    return has(Habit.ALTERNATING_ROLES);
  }

  @Override
  public Encoder encoder() {
    return new ChatEncoder(this);
  }

  @Override
  public ModelServer.EventSink decoder(ResponseDraft draft) {
    return new ChatDecoder(draft, has(Habit.REASONING_IS_AN_ECHO));
  }

  @Override
  public Wire adaptedTo(String complaint) {
    boolean unknown = UNKNOWN_FIELD.matcher(complaint).find();
    return with(Habit.ALTERNATING_ROLES, Alternation.isAskedFor(complaint))
        .with(Habit.NINE_CHARACTER_IDS, complaint.contains("length of 9"))
        .with(Habit.NO_USAGE_OPTION, complaint.contains("stream_options"))
        .with(Habit.THOUGHT_IN_EVERY_STEP, !unknown && complaint.contains("reasoning_content"))
        .with(Habit.SIGNATURE_IN_EVERY_STEP, complaint.contains("missing a thought_signature"))
        .with(
            Habit.NO_THOUGHTS,
            unknown && complaint.matches("(?s).*reasoning(_content|_details)?\\b.*"))
        .without(Habit.CACHES_ON_REQUEST, complaint.contains("cache_control"))
        .without(Habit.CACHES_BY_KEY, complaint.contains("prompt_cache_key"))
        .without(Habit.ROUTES_BY_SESSION, complaint.contains("session_id"));
  }

  boolean has(Habit habit) {
    return habits.contains(habit);
  }

  private ChatWire with(Habit habit, boolean applies) {
    Set<Habit> more = new HashSet<>(habits);
    return applies && more.add(habit) ? new ChatWire(model, Set.copyOf(more)) : this;
  }

  private ChatWire without(Habit habit, boolean refused) {
    Set<Habit> fewer = new HashSet<>(habits);
    return refused && fewer.remove(habit) ? new ChatWire(model, Set.copyOf(fewer)) : this;
  }
}
