package dev.midturn.conformance.model;

import static java.util.stream.Collectors.joining;

import dev.midturn.conformance.model.ModelRequest.Entry;
import dev.midturn.conformance.model.ModelRequest.Role;
import dev.midturn.conformance.support.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** OpenAI's chat completions. */
final class OpenAiFormat implements WireFormat {
  private int calls;

  @Override
  public ModelRequest read(Node body, Consumer<String> fault) {
    return readChat(body, arguments -> Node.tryParse(arguments.textOr("")).exists(), fault);
  }

  /** Reads a request whose calls must have {@code valid} arguments. */
  static ModelRequest readChat(Node body, Predicate<Node> valid, Consumer<String> fault) {
    StringBuilder system = new StringBuilder();
    List<Entry> messages = new ArrayList<>();
    for (Node message : body.get("messages").items()) {
      String text = WireFormat.textOf(message.get("content"));
      switch (message.get("role").textOr("")) {
        case "system", "developer" -> {
          if (!messages.isEmpty()) {
            fault.accept("a system message stands inside the conversation");
          }
          system.append(text);
        }
        case "user" -> messages.add(Entry.user(text));
        case "assistant" -> messages.add(assistant(message, valid, fault));
        case "tool" -> messages.add(Entry.result(message.get("tool_call_id").textOr(""), text));
        default -> fault.accept("a message has the role " + message.get("role"));
      }
    }
    Map<String, Node> tools = new LinkedHashMap<>();
    for (Node tool : body.get("tools").items()) {
      tools.put(tool.get("function", "name").textOr(""), tool.get("function", "parameters"));
    }
    return new ModelRequest(system.toString(), messages, tools, body);
  }

  private static Entry assistant(Node message, Predicate<Node> valid, Consumer<String> fault) {
    String text = WireFormat.textOf(message.get("content"));
    List<String> ids = new ArrayList<>();
    for (Node call : message.get("tool_calls").items()) {
      ids.add(call.get("id").textOr(""));
      if (!valid.test(call.get("function", "arguments"))) {
        fault.accept("the arguments of a call are not JSON in the right form:  " + call);
      }
    }
    if (ids.isEmpty() && (text.isEmpty() || message.get("tool_calls").exists())) {
      fault.accept("an assistant message has no text, or an empty list of calls");
    }
    return new Entry(Role.ASSISTANT, text, ids);
  }

  @Override
  public String start(long inputTokens) {
    return delta(Node.object("role", "assistant"));
  }

  @Override
  public String thought(String text) {
    return delta(Node.object("reasoning_content", text));
  }

  @Override
  public String text(String text) {
    return delta(Node.object("content", text));
  }

  @Override
  public String call(String id, ToolUse use) {
    Node function = Node.object("name", use.name(), "arguments", use.arguments().toString());
    Node call = Node.object("index", calls++, "id", id, "type", "function", "function", function);
    return delta(Node.object("tool_calls", List.of(call)));
  }

  @Override
  public String callInPieces(String id, String tool, List<String> pieces) {
    Node call = Node.object("index", calls++);
    return Stream.concat(
            Stream.of(
                call.with("id", id, "type", "function", "function", Node.object("name", tool))),
            pieces.stream().map(piece -> call.with("function", Node.object("arguments", piece))))
        .map(part -> delta(Node.object("tool_calls", List.of(part))))
        .collect(joining());
  }

  @Override
  public String end(long inputTokens, long outputTokens) {
    String reason = calls == 0 ? "stop" : "tool_calls";
    Node last = Node.object("index", 0, "delta", Node.object(), "finish_reason", reason);
    Node usage =
        Node.object("prompt_tokens", inputTokens, "completion_tokens", outputTokens)
            .with("total_tokens", inputTokens + outputTokens);
    return chunk("choices", List.of(last))
        + chunk("choices", List.of(), "usage", usage)
        + "data: [DONE]\n\n";
  }

  private static String delta(Node delta) {
    return chunk("choices", List.of(Node.object("index", 0, "delta", delta)));
  }

  private static String chunk(Object... fields) {
    Node head =
        Node.object("id", "chat", "object", "chat.completion.chunk", "model", ScriptedModel.NAME);
    return "data: " + head.with(fields) + "\n\n";
  }
}
