package dev.midturn.model.ollama;

import static java.util.stream.Collectors.joining;

import com.google.gson.annotations.SerializedName;
import dev.midturn.model.format.EncodedList;
import dev.midturn.model.format.FunctionTool;
import dev.midturn.model.format.UserText;
import dev.midturn.model.format.Wire;
import dev.midturn.port.Effort;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/** Writes Ollama's chat requests. */
final class OllamaEncoder implements Wire.Encoder {
  /** {@code think} is a level, or false. */
  record Head(
      String model,
      @Nullable List<FunctionTool> tools,
      Options options,
      @Nullable Object think,
      boolean truncate,
      boolean shift,
      boolean stream) {}

  record Options(@SerializedName("num_ctx") int contextWindow) {}

  record Said(String role, String content, @Nullable List<String> images) {}

  record Answered(
      String role,
      String content,
      @Nullable String thinking,
      @SerializedName("tool_calls") @Nullable List<OllamaCall> toolCalls) {}

  record Returned(
      String role,
      String content,
      @SerializedName("tool_name") @Nullable String toolName,
      @SerializedName("tool_call_id") String toolCallId) {}

  private final OllamaWire wire;

  private final EncodedList<Record> messages = new EncodedList<>("messages", 0);
  private final Map<String, String> toolNames = new HashMap<>();

  OllamaEncoder(OllamaWire wire) {
    this.wire = wire;
  }

  @Override
  public void instruct(String systemPrompt) {
    messages.add(new Said("system", systemPrompt, null));
  }

  @Override
  public void add(Message.User user) {
    List<String> images = UserText.images(user).stream().map(ContentBlock.Image::data).toList();
    messages.add(new Said("user", UserText.of(user), images.isEmpty() ? null : images));
  }

  @Override
  public void add(Message.Result result) {
    String id = result.callId();
    messages.add(new Returned("tool", result.text(), toolNames.get(id), id));
  }

  @Override
  public Buffer body(Model.Request request) {
    return messages.inside(
        new Head(
            wire.model(),
            FunctionTool.of(request.tools()),
            new Options(wire.window()),
            request.effort() == Effort.NONE ? false : request.effort(),
            false,
            false,
            true));
  }

  @Override
  public void add(Message.Assistant response) {
    List<OllamaCall> calls = new ArrayList<>();
    for (Message.Call call : response.calls()) {
      toolNames.put(call.id(), call.name());
      calls.add(
          new OllamaCall(
              call.id(), new OllamaCall.Invocation(call.name(), Json.parse(call.arguments()))));
    }
    String thinking =
        response.author() == null
            ? ""
            : response.thoughts().stream().map(Message.Thought::text).collect(joining());
    messages.add(
        new Answered(
            "assistant",
            response.text(),
            thinking.isEmpty() ? null : thinking,
            calls.isEmpty() ? null : calls));
  }
}
