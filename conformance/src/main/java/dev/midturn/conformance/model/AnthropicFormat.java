package dev.midturn.conformance.model;

import dev.midturn.conformance.model.ModelRequest.Entry;
import dev.midturn.conformance.model.ModelRequest.Role;
import dev.midturn.conformance.support.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** Anthropic's Messages API. Each text block and tool result of a user message is one entry. */
final class AnthropicFormat implements WireFormat {
  private static final String SIGNATURE = "scripted-signature";

  /** Some agents join the responses that share an id. */
  private final String messageId = "msg_" + UUID.randomUUID();

  private String openBlock = "";
  private int index = -1;

  @Override
  public ModelRequest read(Node body, Consumer<String> fault) {
    if (!body.get("max_tokens").exists()) {
      fault.accept("max_tokens is missing");
    }
    List<Entry> messages = new ArrayList<>();
    for (Node message : body.get("messages").items()) {
      List<Node> blocks = blocks(message.get("content"), fault);
      switch (message.get("role").textOr("")) {
        case "user" -> blocks.forEach(block -> addUser(block, messages));
        case "assistant" -> messages.add(assistant(message, blocks));
        default -> fault.accept("a message has the role " + message.get("role"));
      }
    }
    Map<String, Node> tools = new LinkedHashMap<>();
    for (Node tool : body.get("tools").items()) {
      tools.put(tool.get("name").textOr(""), tool.get("input_schema"));
    }
    return new ModelRequest(WireFormat.textOf(body.get("system")), messages, tools, body);
  }

  private static List<Node> blocks(Node content, Consumer<String> fault) {
    List<Node> blocks =
        content.isText() ? List.of(Node.object("type", "text", "text", content)) : content.items();
    if (blocks.isEmpty()) {
      fault.accept("a message has no content");
    }
    for (Node block : blocks) {
      boolean valid =
          switch (block.get("type").textOr("")) {
            case "text" -> !block.get("text").textOr("").isBlank();
            case "thinking" -> block.get("signature").is(SIGNATURE);
            case "tool_use" -> block.get("input").isObject();
            case "image" -> block.get("source").exists();
            case "tool_result", "redacted_thinking" -> true;
            default -> false;
          };
      if (!valid) {
        fault.accept("a content block is not valid: " + block);
      }
    }
    return blocks;
  }

  private static void addUser(Node block, List<Entry> messages) {
    if (block.get("type").is("text")) {
      messages.add(Entry.user(block.get("text").textOr("")));
    } else if (block.get("type").is("tool_result")) {
      String text = WireFormat.textOf(block.get("content"));
      messages.add(Entry.result(block.get("tool_use_id").textOr(""), text));
    }
  }

  private static Entry assistant(Node message, List<Node> blocks) {
    List<String> ids =
        blocks.stream()
            .filter(block -> block.get("type").is("tool_use"))
            .map(block -> block.get("id").textOr(""))
            .toList();
    return new Entry(Role.ASSISTANT, WireFormat.textOf(message.get("content")), ids);
  }

  @Override
  public String start(long inputTokens) {
    Node message =
        Node.object("id", messageId, "type", "message", "role", "assistant", "content", List.of())
            .with("model", ScriptedModel.NAME)
            .with("usage", Node.object("input_tokens", inputTokens, "output_tokens", 0));
    return WireFormat.event("message_start", "message", message);
  }

  @Override
  public String thought(String text) {
    return continueBlock("thinking") + delta("thinking_delta", "thinking", text);
  }

  @Override
  public String text(String text) {
    return continueBlock("text") + delta("text_delta", "text", text);
  }

  @Override
  public String call(String id, ToolUse use) {
    return startBlock("tool_use", "id", id, "name", use.name(), "input", Node.object())
        + delta("input_json_delta", "partial_json", use.arguments().toString());
  }

  @Override
  public String end(long inputTokens, long outputTokens) {
    Node stop = Node.object("stop_reason", openBlock.equals("tool_use") ? "tool_use" : "end_turn");
    return stopBlock()
        + WireFormat.event(
            "message_delta", "delta", stop, "usage", Node.object("output_tokens", outputTokens))
        + WireFormat.event("message_stop");
  }

  private String continueBlock(String type) {
    return openBlock.equals(type) ? "" : startBlock(type, type, "");
  }

  private String startBlock(String type, Object... fields) {
    String stop = stopBlock();
    openBlock = type;
    Node block = Node.object("type", type).with(fields);
    return stop + WireFormat.event("content_block_start", "index", ++index, "content_block", block);
  }

  private String stopBlock() {
    String signature =
        openBlock.equals("thinking") ? delta("signature_delta", "signature", SIGNATURE) : "";
    return openBlock.isEmpty()
        ? ""
        : signature + WireFormat.event("content_block_stop", "index", index);
  }

  private String delta(String type, String field, String text) {
    return WireFormat.event(
        "content_block_delta", "index", index, "delta", Node.object("type", type, field, text));
  }
}
