package dev.midturn.model;

import com.google.gson.JsonElement;
import com.google.gson.annotations.SerializedName;
import dev.midturn.config.ModelSettings;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Tool;
import dev.midturn.protocol.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Anthropic's Messages API. */
final class AnthropicWire implements Wire {
  private static final int MAX_OUTPUT_TOKENS = 32_000;
  private static final int MIN_THINKING_TOKENS = 1024;
  private static final Pattern OUTPUT_LIMIT = Pattern.compile("max_tokens: \\d+ > (\\d{1,9})");
  private static final Pattern NO_THINKING =
      Pattern.compile("(?i)not support.*thinking|thinking.*not (supported|permitted)");
  private static final Pattern STALE_THOUGHT =
      Pattern.compile("(?i)invalid `?(signature|data)`? in|thinking`? blocks .*cannot be modified");

  record Body(
      String model,
      @SerializedName("max_tokens") int maxTokens,
      @Nullable Thinking thinking,
      @Nullable List<AnthropicBlock> system,
      @Nullable List<Definition> tools,
      List<AnthropicTurns.Turn> messages,
      boolean stream) {}

  record Thinking(
      String type,
      @Nullable String display,
      @SerializedName("budget_tokens") @Nullable Integer budgetTokens) {}

  record Definition(
      String name, String description, @SerializedName("input_schema") JsonElement inputSchema) {}

  private final ModelSettings model;

  // Which way a model thinks, and how much it can write, is learnt from its refusals. A table of
  // model names would be out of date within months.
  private volatile boolean adaptive = true;
  private volatile boolean thinks = true;
  private volatile int maxTokens;

  /** A seal holds only for the model, prompt and history that it was made with. */
  private final Set<Message.Thought> stale = ConcurrentHashMap.newKeySet();

  AnthropicWire(ModelSettings model) {
    this.model = model;
    this.maxTokens = Math.max(1, Math.min(MAX_OUTPUT_TOKENS, model.contextWindow() / 4));
  }

  @Override
  public String path() {
    return "/v1/messages";
  }

  @Override
  public Body encode(Model.Request request) {
    List<Definition> tools = new ArrayList<>();
    for (Tool.Spec spec : request.tools()) {
      tools.add(new Definition(spec.name(), spec.description(), Json.parse(spec.parameters())));
    }
    return new Body(
        model.id(),
        maxTokens,
        thinking(),
        request.systemPrompt().isBlank()
            ? null
            : List.of(new AnthropicBlock.Text(request.systemPrompt(), null).cached()),
        tools.isEmpty() ? null : tools,
        AnthropicTurns.of(request.messages(), thought -> thinks && !stale.contains(thought)),
        true);
  }

  @Override
  public Decoder decoder(Draft draft) {
    return new AnthropicDecoder(draft);
  }

  @Override
  public void adapt(String complaint, Model.Request refused) {
    Matcher limit = OUTPUT_LIMIT.matcher(complaint);
    if (limit.find()) {
      maxTokens = Math.min(maxTokens, Integer.parseInt(limit.group(1)));
    } else if (STALE_THOUGHT.matcher(complaint).find()) {
      for (Message message : refused.messages()) {
        if (message instanceof Message.Assistant assistant) {
          stale.addAll(assistant.thoughts());
        }
      }
    } else if (complaint.contains("adaptive")) {
      adaptive = false;
    } else if (NO_THINKING.matcher(complaint).find()) {
      thinks = false;
    }
  }

  private @Nullable Thinking thinking() {
    if (thinks && adaptive) {
      return new Thinking("adaptive", "summarized", null);
    }
    int budget = maxTokens / 4;
    return thinks && budget >= MIN_THINKING_TOKENS ? new Thinking("enabled", null, budget) : null;
  }
}
