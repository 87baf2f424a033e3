package dev.midturn.model;

import com.google.gson.annotations.SerializedName;
import dev.midturn.config.ModelSettings;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.protocol.content.ContentBlock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** OpenAI's Chat Completions API, as its many imitators also speak it. */
final class OpenAiWire implements Wire {
  record Body(
      String model,
      List<Chat> messages,
      @Nullable List<FunctionTool> tools,
      boolean stream,
      @SerializedName("stream_options") @Nullable StreamOptions streamOptions) {}

  record StreamOptions(@SerializedName("include_usage") boolean includeUsage) {}

  /** {@code content} is a string, or a list of parts. */
  record Chat(
      String role,
      Object content,
      @SerializedName("reasoning_content") @Nullable String reasoning,
      @SerializedName("tool_calls") @Nullable List<ToolCall> toolCalls,
      @SerializedName("tool_call_id") @Nullable String toolCallId) {}

  record ToolCall(String id, String type, Invocation function) {}

  record Invocation(String name, String arguments) {}

  record Part(
      String type, @Nullable String text, @SerializedName("image_url") @Nullable Url imageUrl) {}

  record Url(String url) {}

  private final ModelSettings model;
  private final Alternation alternation;
  private volatile boolean askForUsage = true;

  OpenAiWire(ModelSettings model) {
    this.model = model;
    this.alternation = new Alternation(model.id());
  }

  @Override
  public String path() {
    return "/chat/completions";
  }

  @Override
  public Body encode(Model.Request request) {
    List<Chat> chats = new ArrayList<>();
    if (!request.systemPrompt().isEmpty()) {
      chats.add(new Chat("system", request.systemPrompt(), null, null, null));
    }
    for (Message message : alternation.apply(request.messages())) {
      chats.add(chat(message));
    }
    return new Body(
        model.id(),
        chats,
        FunctionTool.of(request.tools()),
        true,
        askForUsage ? new StreamOptions(true) : null);
  }

  @Override
  public Decoder decoder(Draft draft) {
    return new OpenAiDecoder(draft, model.name());
  }

  @Override
  public void adapt(String complaint, Model.Request refused) {
    alternation.heed(complaint);
    if (complaint.contains("stream_options")) {
      askForUsage = false;
    }
  }

  private Chat chat(Message message) {
    if (message instanceof Message.User user) {
      Object content = UserText.images(user).isEmpty() ? UserText.of(user) : parts(user);
      return new Chat("user", content, null, null, null);
    }
    if (message instanceof Message.Result result) {
      return new Chat("tool", result.text(), null, null, result.callId());
    }
    Message.Assistant assistant = (Message.Assistant) message;
    List<ToolCall> calls = new ArrayList<>();
    for (Message.Call call : assistant.calls()) {
      calls.add(new ToolCall(call.id(), "function", new Invocation(call.name(), call.arguments())));
    }
    return new Chat(
        "assistant",
        assistant.text(),
        OwnThoughts.of(assistant, model.name()),
        calls.isEmpty() ? null : calls,
        null);
  }

  private static List<Part> parts(Message.User user) {
    List<Part> parts = new ArrayList<>();
    for (ContentBlock block : user.content()) {
      parts.add(
          block instanceof ContentBlock.Image image
              ? new Part(
                  "image_url",
                  null,
                  new Url("data:" + image.mimeType() + ";base64," + image.data()))
              : new Part("text", UserText.of(block), null));
    }
    return parts;
  }
}
