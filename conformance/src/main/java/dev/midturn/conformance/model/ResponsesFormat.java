package dev.midturn.conformance.model;

import dev.midturn.conformance.model.ModelRequest.Entry;
import dev.midturn.conformance.model.ModelRequest.Role;
import dev.midturn.conformance.support.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** OpenAI's Responses API, without stored responses. A run of output items is one entry. */
final class ResponsesFormat implements WireFormat {
  private static final String SEAL = "scripted-encrypted-content";

  /** Ends the ids of items that came after reasoning, and so cannot go back without it. */
  private static final String REASONED = "_r";

  private final String responseId = Long.toHexString(System.nanoTime());
  private final List<Node> output = new ArrayList<>();
  private final StringBuilder words = new StringBuilder();
  private String openType = "";
  private boolean reasoned;

  @Override
  public ModelRequest read(Node body, Consumer<String> fault) {
    if (body.get("previous_response_id").isText()) {
      fault.accept("no response is stored, so none can be continued");
    }
    StringBuilder system = new StringBuilder(body.get("instructions").textOr(""));
    List<Entry> messages = new ArrayList<>();
    List<Node> step = new ArrayList<>();
    for (Node item : body.get("input").items()) {
      String role = item.get("role").textOr("");
      boolean result = item.get("type").is("function_call_output");
      if (!result && (role.isEmpty() || role.equals("assistant"))) {
        step.add(item);
        continue;
      }
      endStep(step, messages, fault);
      String text = textOf(item.get(result ? "output" : "content"), "input_text", fault);
      if (result) {
        messages.add(Entry.result(item.get("call_id").textOr(""), text));
      } else if (role.equals("user")) {
        messages.add(Entry.user(text));
      } else {
        system.append(text);
      }
    }
    endStep(step, messages, fault);
    Map<String, Node> tools = new LinkedHashMap<>();
    for (Node tool : body.get("tools").items()) {
      if (tool.get("type").is("function")) {
        tools.put(tool.get("name").textOr(""), tool.get("parameters"));
      }
    }
    if (tools.containsKey("")) {
      fault.accept("a function has no name at its top level");
    }
    return new ModelRequest(system.toString(), messages, tools, body);
  }

  private static void endStep(List<Node> step, List<Entry> messages, Consumer<String> fault) {
    if (step.isEmpty()) {
      return;
    }
    StringBuilder text = new StringBuilder();
    List<String> ids = new ArrayList<>();
    boolean hasReasoning = false;
    for (Node item : step) {
      if (item.get("type").is("reasoning")) {
        hasReasoning = true;
        if (!item.get("encrypted_content").is(SEAL) || !item.get("summary").exists()) {
          fault.accept("a reasoning item lacks its summary or its encrypted content: " + item);
        }
      } else if (item.get("id").textOr("").endsWith(REASONED) && !hasReasoning) {
        fault.accept("an item came without its reasoning: " + item);
      } else if (item.get("type").is("function_call")) {
        ids.add(item.get("call_id").textOr(""));
      } else {
        text.append(textOf(item.get("content"), "output_text", fault));
      }
    }
    if (step.get(step.size() - 1).get("type").is("reasoning")) {
      fault.accept("a reasoning item came without its following item");
    }
    messages.add(new Entry(Role.ASSISTANT, text.toString(), ids));
    step.clear();
  }

  private static String textOf(Node content, String type, Consumer<String> fault) {
    if (content.items().stream()
        .anyMatch(part -> !part.get("type").is(type) && !part.get("type").is("input_image"))) {
      fault.accept("a part is not " + type + ": " + content);
    }
    return WireFormat.textOf(content, type);
  }

  @Override
  public String start(long inputTokens) {
    return WireFormat.event("response.created", "response", response("in_progress"));
  }

  @Override
  public String thought(String text) {
    return continueItem("reasoning", text)
        + delta("response.reasoning_summary_text.delta", "summary_index", text);
  }

  @Override
  public String text(String text) {
    return continueItem("message", text)
        + delta("response.output_text.delta", "content_index", text);
  }

  /** Also records the deltas, because the response's last event repeats all of its text. */
  @Override
  public String texts(String text, int times) {
    String first = text(text);
    words.append(text.repeat(times - 1));
    return first + delta("response.output_text.delta", "content_index", text).repeat(times - 1);
  }

  @Override
  public String call(String id, ToolUse use) {
    String ended = endItem();
    Node call =
        Node.object("type", "function_call", "id", itemId("fc"), "call_id", id, "name", use.name());
    return ended
        + added(call.with("arguments", ""))
        + done(call.with("arguments", use.arguments().toString(), "status", "completed"));
  }

  @Override
  public String end(long inputTokens, long outputTokens) {
    Node usage =
        Node.object(
            "input_tokens",
            inputTokens,
            "output_tokens",
            outputTokens,
            "total_tokens",
            inputTokens + outputTokens);
    return endItem()
        + WireFormat.event(
            "response.completed", "response", response("completed").with("usage", usage));
  }

  private String continueItem(String type, String text) {
    String events = "";
    if (!openType.equals(type)) {
      events = endItem();
      openType = type;
      events += added(openItem(false));
    }
    words.append(text);
    return events;
  }

  private String endItem() {
    String events = openType.isEmpty() ? "" : done(openItem(true));
    reasoned |= openType.equals("reasoning");
    openType = "";
    words.setLength(0);
    return events;
  }

  private Node openItem(boolean whole) {
    boolean reasoning = openType.equals("reasoning");
    List<Node> parts =
        whole
            ? List.of(
                Node.object(
                    "type", reasoning ? "summary_text" : "output_text", "text", words.toString()))
            : List.of();
    return reasoning
        ? Node.object("type", openType, "id", openId(), "summary", parts, "encrypted_content", SEAL)
        : Node.object(
            "type",
            openType,
            "id",
            openId(),
            "role",
            "assistant",
            "content",
            parts,
            "status",
            whole ? "completed" : "in_progress");
  }

  private String openId() {
    return itemId(openType.equals("reasoning") ? "rs" : "msg");
  }

  private String itemId(String kind) {
    return kind + "_" + responseId + "_" + output.size() + (reasoned ? REASONED : "");
  }

  private String delta(String type, String indexField, String text) {
    return WireFormat.event(
        type, "item_id", openId(), "output_index", output.size(), indexField, 0, "delta", text);
  }

  private String added(Node item) {
    return WireFormat.event(
        "response.output_item.added", "output_index", output.size(), "item", item);
  }

  private String done(Node item) {
    output.add(item);
    return WireFormat.event(
        "response.output_item.done", "output_index", output.size() - 1, "item", item);
  }

  private Node response(String status) {
    return Node.object(
        "id",
        "resp_" + responseId,
        "object",
        "response",
        "status",
        status,
        "model",
        ScriptedModel.NAME,
        "output",
        status.equals("completed") ? output : List.of());
  }
}
