package dev.midturn.conformance.model;

import dev.midturn.conformance.support.Node;
import java.util.List;
import java.util.function.Consumer;

/** Ollama's chat API: OpenAI's messages with arguments as objects, answered in JSON lines. */
final class OllamaFormat implements WireFormat {
  @Override
  public ModelRequest read(Node body, Consumer<String> fault) {
    return OpenAiFormat.readChat(body, Node::isObject, fault);
  }

  @Override
  public String contentType() {
    return "application/x-ndjson";
  }

  @Override
  public String start(long inputTokens) {
    return "";
  }

  @Override
  public String thought(String text) {
    return line("thinking", text) + "\n";
  }

  @Override
  public String text(String text) {
    return line("content", text) + "\n";
  }

  @Override
  public String call(String id, ToolUse use) {
    Node function = Node.object("name", use.name(), "arguments", use.arguments());
    return line("tool_calls", List.of(Node.object("id", id, "function", function))) + "\n";
  }

  @Override
  public String end(long inputTokens, long outputTokens) {
    return line()
            .with(
                "done",
                true,
                "done_reason",
                "stop",
                "prompt_eval_count",
                inputTokens,
                "eval_count",
                outputTokens)
        + "\n";
  }

  private static Node line(Object... fields) {
    Node message = Node.object("role", "assistant", "content", "").with(fields);
    return Node.object("model", ScriptedModel.NAME, "message", message, "done", false);
  }
}
