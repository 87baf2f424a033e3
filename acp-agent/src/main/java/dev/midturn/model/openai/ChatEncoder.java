package dev.midturn.model.openai;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.annotations.SerializedName;
import dev.midturn.model.format.CallIds;
import dev.midturn.model.format.EncodedList;
import dev.midturn.model.format.FunctionTool;
import dev.midturn.model.format.UserText;
import dev.midturn.model.format.Wire;
import dev.midturn.model.openai.ChatWire.Habit;
import dev.midturn.port.Effort;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/** Writes Chat Completions requests. */
final class ChatEncoder implements Wire.Encoder {
  /** OpenAI's limit. A server's own ids may be longer, and then may carry its state. */
  private static final int MAX_ID_LENGTH = 40;

  private static final String UNSIGNED =
      "{\"google\":{\"thought_signature\":\"skip_thought_signature_validator\"}}";

  record Head(
      String model,
      @Nullable List<FunctionTool> tools,
      boolean stream,
      @SerializedName("stream_options") @Nullable StreamOptions streamOptions,
      @SerializedName("reasoning_effort") @Nullable Effort effort,
      @SerializedName("prompt_cache_key") @Nullable String cacheKey,
      @SerializedName("session_id") @Nullable String sessionId,
      @SerializedName("cache_control") @Nullable CacheControl cacheControl) {}

  record StreamOptions(@SerializedName("include_usage") boolean includeUsage) {}

  record CacheControl(String type) {}

  /** {@code content} is a string, or a list of parts. */
  record Said(
      String role, Object content, @SerializedName("tool_call_id") @Nullable String toolCallId) {}

  record Answered(
      String role,
      Object content,
      @Nullable String reasoning,
      @SerializedName("reasoning_content") @Nullable String reasoningContent,
      @SerializedName("reasoning_details") @Nullable JsonElement reasoningDetails,
      @SerializedName("tool_calls") @Nullable List<ToolCall> toolCalls) {}

  record ToolCall(
      String id,
      String type,
      Invocation function,
      @SerializedName("extra_content") @Nullable JsonElement extraContent) {}

  record Invocation(String name, String arguments) {}

  @Tagged("type")
  sealed interface Part {
    @Tag("text")
    record Words(String text) implements Part {}

    @Tag("image_url")
    record Image(@SerializedName("image_url") Url url) implements Part {}

    @Tag("thinking")
    record Thinking(List<Words> thinking) implements Part {}
  }

  record Url(String url) {}

  private final ChatWire wire;

  private final CallIds ids = new CallIds();
  private final EncodedList<Record> messages = new EncodedList<>("messages", 0);

  ChatEncoder(ChatWire wire) {
    this.wire = wire;
  }

  @Override
  public void instruct(String systemPrompt) {
    messages.add(new Said("system", systemPrompt, null));
  }

  @Override
  public void add(Message.User user) {
    Object content =
        UserText.images(user).isEmpty()
            ? UserText.of(user)
            : user.content().stream().map(ChatEncoder::part).toList();
    messages.add(new Said("user", content, null));
  }

  @Override
  public void add(Message.Result result) {
    messages.add(new Said("tool", result.text(), ids.ofResult(result)));
  }

  @Override
  public Buffer body(Model.Request request) {
    return messages.inside(
        new Head(
            wire.model(),
            FunctionTool.of(request.tools()),
            true,
            wire.has(Habit.NO_USAGE_OPTION) ? null : new StreamOptions(true),
            request.effort(),
            wire.has(Habit.CACHES_BY_KEY) ? request.cacheKey() : null,
            wire.has(Habit.ROUTES_BY_SESSION) ? request.cacheKey() : null,
            wire.has(Habit.CACHES_ON_REQUEST) ? new CacheControl("ephemeral") : null));
  }

  /** A thought goes back under the name that it came in. */
  @Override
  public void add(Message.Assistant response) {
    List<ToolCall> calls = calls(response);
    Map<String, String> thoughts = new HashMap<>();
    if (!wire.has(Habit.NO_THOUGHTS)) {
      if (wire.has(Habit.THOUGHT_IN_EVERY_STEP) && !calls.isEmpty()) {
        thoughts.put(ChatDecoder.REASONING_CONTENT, "");
      }
      for (Message.Thought thought : response.thoughts()) {
        String details = thought.state().get(ChatDecoder.DETAILS);
        thoughts.put(
            details == null
                ? thought.state().getOrDefault(ChatDecoder.FIELD, "")
                : ChatDecoder.DETAILS,
            requireNonNullElse(details, thought.text()));
      }
    }
    String inContent = thoughts.get(ChatDecoder.CONTENT);
    String details = thoughts.get(ChatDecoder.DETAILS);
    messages.add(
        new Answered(
            "assistant",
            inContent == null
                ? response.text()
                : List.of(
                    new Part.Thinking(List.of(new Part.Words(inContent))),
                    new Part.Words(response.text())),
            thoughts.get(ChatDecoder.REASONING),
            thoughts.get(ChatDecoder.REASONING_CONTENT),
            details == null ? null : Json.parse(details),
            calls.isEmpty() ? null : calls));
  }

  private List<ToolCall> calls(Message.Assistant response) {
    List<ToolCall> calls = new ArrayList<>();
    for (Message.Call call : response.calls()) {
      boolean acceptable =
          wire.has(Habit.NINE_CHARACTER_IDS)
              ? call.id().matches("[a-zA-Z0-9]{9}")
              : response.author() != null || call.id().length() <= MAX_ID_LENGTH;
      String extra = call.state().get(ChatDecoder.EXTRA_CONTENT);
      if (extra == null && calls.isEmpty() && wire.has(Habit.SIGNATURE_IN_EVERY_STEP)) {
        extra = UNSIGNED;
      }
      calls.add(
          new ToolCall(
              ids.ofCall(call.id(), acceptable),
              "function",
              new Invocation(call.name(), call.arguments()),
              extra == null ? null : Json.parse(extra)));
    }
    return calls;
  }

  private static Part part(ContentBlock block) {
    return block instanceof ContentBlock.Image image
        ? new Part.Image(new Url(UserText.dataUrl(image)))
        : new Part.Words(UserText.of(block));
  }
}
