package dev.midturn.model.openai;

import com.google.gson.JsonElement;
import com.google.gson.annotations.SerializedName;
import dev.midturn.model.format.CallIds;
import dev.midturn.model.format.EncodedList;
import dev.midturn.model.format.UserText;
import dev.midturn.model.format.Wire;
import dev.midturn.port.Effort;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import dev.midturn.protocol.json.Verbatim;
import java.util.ArrayList;
import java.util.List;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/** Writes Responses requests. */
final class ResponsesEncoder implements Wire.Encoder {
  private static final int MAX_ID_LENGTH = 64;
  private static final String NAMESPACE = "midturn";

  record Head(
      String model,
      @Nullable String instructions,
      @Nullable List<Record> tools,
      @Nullable Reasoning reasoning,
      @Nullable List<String> include,
      @SerializedName("prompt_cache_key") @Nullable String cacheKey,
      boolean store,
      boolean stream) {}

  /** Unless {@code strict} is false, the server makes every optional parameter a required one. */
  record Definition(
      String type, String name, String description, Verbatim parameters, boolean strict) {}

  record Namespace(String type, String name, String description, List<Record> tools) {}

  record Reasoning(@Nullable Effort effort, @Nullable String summary) {}

  @Tagged("type")
  sealed interface Item {
    @Tag("message")
    record Said(
        String role,
        List<Part> content,
        @Nullable String id,
        @Nullable String status,
        @Nullable String phase)
        implements Item {}

    @Tag("function_call")
    record Called(
        @Nullable String id,
        @SerializedName("call_id") String callId,
        @Nullable String namespace,
        String name,
        String arguments)
        implements Item {}

    @Tag("function_call_output")
    record Returned(@SerializedName("call_id") String callId, String output) implements Item {}
  }

  @Tagged("type")
  sealed interface Part {
    @Tag("input_text")
    record Heard(String text) implements Part {}

    @Tag("input_image")
    record Seen(@SerializedName("image_url") String url, String detail) implements Part {}

    @Tag("output_text")
    record Written(String text, List<String> annotations) implements Part {}
  }

  private final ResponsesWire wire;
  private final CallIds ids = new CallIds();
  private final EncodedList<Object> input = new EncodedList<>("input", 0);
  private @Nullable String instructions;

  ResponsesEncoder(ResponsesWire wire) {
    this.wire = wire;
  }

  @Override
  public void instruct(String systemPrompt) {
    instructions = systemPrompt;
  }

  @Override
  public void add(Message.User user) {
    List<Part> parts = user.content().stream().map(ResponsesEncoder::part).toList();
    input.add(new Item.Said("user", parts, null, null, null));
  }

  @Override
  public void add(Message.Result result) {
    input.add(new Item.Returned(ids.ofResult(result), result.text()));
  }

  @Override
  public Buffer body(Model.Request request) {
    List<Record> tools = request.tools().stream().map(ResponsesEncoder::definition).toList();
    boolean asksToReason = wire.reasons() && (wire.summaries() || request.effort() != null);
    return input.inside(
        new Head(
            wire.model(),
            instructions,
            tools.isEmpty() ? null : grouped(tools),
            asksToReason ? new Reasoning(request.effort(), wire.summaries() ? "auto" : null) : null,
            wire.reasons() ? List.of("reasoning.encrypted_content") : null,
            request.cacheKey(),
            false,
            true));
  }

  /**
   * The server refuses reasoning that nothing follows, and the id of a message or a call whose
   * reasoning is missing.
   */
  @Override
  public void add(Message.Assistant response) {
    List<JsonElement> reasoning = new ArrayList<>();
    boolean paired = false;
    for (Message.Part part : response.parts()) {
      if (part instanceof Message.Thought) {
        String item = part.state().get(ResponsesDecoder.ITEM);
        paired = item != null;
        if (item == null) {
          reasoning.clear();
        } else {
          reasoning.add(Json.parse(item));
        }
        continue;
      }
      reasoning.forEach(input::add);
      reasoning.clear();
      String id = paired ? part.state().get(ResponsesDecoder.ITEM_ID) : null;
      if (part instanceof Message.Call call) {
        input.add(
            new Item.Called(
                id,
                ids.ofCall(call.id(), call.id().length() <= MAX_ID_LENGTH),
                wire.namespaced() ? NAMESPACE : null,
                call.name(),
                call.arguments()));
      } else if (part instanceof Message.Text text && (id != null || !text.text().isEmpty())) {
        input.add(
            new Item.Said(
                "assistant",
                List.of(new Part.Written(text.text(), List.of())),
                id,
                "completed",
                part.state().get(ResponsesDecoder.PHASE)));
      }
    }
  }

  private List<Record> grouped(List<Record> tools) {
    return wire.namespaced()
        ? List.of(new Namespace("namespace", NAMESPACE, "The agent's tools.", tools))
        : tools;
  }

  private static Record definition(Tool.Spec spec) {
    return new Definition(
        "function", spec.name(), spec.description(), new Verbatim(spec.parameters()), false);
  }

  private static Part part(ContentBlock block) {
    return block instanceof ContentBlock.Image image
        ? new Part.Seen(UserText.dataUrl(image), "auto")
        : new Part.Heard(UserText.of(block));
  }
}
