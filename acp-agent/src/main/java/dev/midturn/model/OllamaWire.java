package dev.midturn.model;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.annotations.SerializedName;
import dev.midturn.config.ModelSettings;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Usage;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Ollama's own chat API. Unlike its OpenAI-style one, it lets a request set the context window and
 * forbid the silent dropping of old messages.
 */
final class OllamaWire implements Wire {
  record Body(
      String model,
      List<Chat> messages,
      @Nullable List<FunctionTool> tools,
      Options options,
      boolean truncate,
      boolean shift,
      boolean stream) {}

  record Options(@SerializedName("num_ctx") int contextWindow) {}

  record Chat(
      String role,
      String content,
      @Nullable String thinking,
      @Nullable List<String> images,
      @SerializedName("tool_calls") @Nullable List<ToolCall> toolCalls,
      @SerializedName("tool_name") @Nullable String toolName,
      @SerializedName("tool_call_id") @Nullable String toolCallId) {}

  record ToolCall(@Nullable String id, Invocation function) {}

  record Invocation(String name, @Nullable JsonElement arguments) {}

  record Chunk(
      @Nullable Delta message,
      @Nullable Boolean done,
      @SerializedName("done_reason") @Nullable String doneReason,
      @SerializedName("prompt_eval_count") @Nullable Long inputTokens,
      @SerializedName("eval_count") @Nullable Long outputTokens,
      @Nullable JsonElement error) {}

  record Delta(
      @Nullable String content,
      @Nullable String thinking,
      @SerializedName("tool_calls") @Nullable List<ToolCall> toolCalls) {}

  private final ModelSettings model;
  private final Alternation alternation;

  OllamaWire(ModelSettings model) {
    this.model = model;
    this.alternation = new Alternation(model.id());
  }

  @Override
  public String path() {
    return "/api/chat";
  }

  @Override
  public Body encode(Model.Request request) {
    List<Chat> chats = new ArrayList<>();
    if (!request.systemPrompt().isEmpty()) {
      chats.add(new Chat("system", request.systemPrompt(), null, null, null, null, null));
    }
    Map<String, String> toolNames = new HashMap<>();
    for (Message message : alternation.apply(request.messages())) {
      chats.add(chat(message, toolNames));
    }
    Options options = new Options(model.contextWindow());
    return new Body(
        model.id(), chats, FunctionTool.of(request.tools()), options, false, false, true);
  }

  @Override
  public Decoder decoder(Draft draft) {
    return event -> decode(Json.bind(event, Chunk.class, ""), draft);
  }

  @Override
  public void adapt(String complaint, Model.Request refused) {
    alternation.heed(complaint);
  }

  private Chat chat(Message message, Map<String, String> toolNames) {
    if (message instanceof Message.User user) {
      List<String> images = UserText.images(user).stream().map(ContentBlock.Image::data).toList();
      return new Chat(
          "user", UserText.of(user), null, images.isEmpty() ? null : images, null, null, null);
    }
    if (message instanceof Message.Result result) {
      String id = result.callId();
      return new Chat("tool", result.text(), null, null, null, toolNames.get(id), id);
    }
    Message.Assistant assistant = (Message.Assistant) message;
    List<ToolCall> calls = new ArrayList<>();
    for (Message.Call call : assistant.calls()) {
      toolNames.put(call.id(), call.name());
      calls.add(new ToolCall(call.id(), new Invocation(call.name(), Json.parse(call.arguments()))));
    }
    String thinking = OwnThoughts.of(assistant, model.name());
    return new Chat(
        "assistant", assistant.text(), thinking, null, calls.isEmpty() ? null : calls, null, null);
  }

  private boolean decode(Chunk chunk, Draft draft) throws Failure {
    if (chunk.error() != null) {
      throw Failure.event(chunk.error());
    }
    Delta delta = requireNonNullElse(chunk.message(), new Delta(null, null, null));
    if (delta.thinking() != null && !delta.thinking().isEmpty()) {
      draft.thought(delta.thinking());
      draft.signThought(model.name());
    }
    draft.text(requireNonNullElse(delta.content(), ""));
    for (ToolCall whole : requireNonNullElse(delta.toolCalls(), List.<ToolCall>of())) {
      DraftCall call = draft.startCall();
      call.identify(
          draft.counted(requireNonNullElse(whole.id(), "")),
          draft.counted(whole.function().name()));
      call.appendArguments(draft.counted(StreamedText.ofArguments(whole.function().arguments())));
    }
    if (!requireNonNullElse(chunk.done(), false)) {
      return true;
    }
    draft.finish("length".equals(chunk.doneReason()) ? Model.Finish.LENGTH : Model.Finish.COMPLETE);
    if (chunk.inputTokens() != null) {
      draft.usage(
          new Usage(chunk.inputTokens(), requireNonNullElse(chunk.outputTokens(), 0L), 0, 0));
    }
    return false;
  }
}
