package dev.midturn.conformance.model;

import static java.util.stream.Collectors.joining;

import dev.midturn.conformance.support.Node;
import java.util.List;
import java.util.function.Consumer;

/** How one provider's requests are read and one response to them is written. */
interface WireFormat {
  /** Reads a request, reporting to {@code fault} what only this provider would refuse. */
  ModelRequest read(Node body, Consumer<String> fault);

  default String contentType() {
    return "text/event-stream";
  }

  /** The events that open a response. Like the rest, this gives the text to send. */
  String start(long inputTokens);

  String thought(String text);

  String text(String text);

  /** The same delta many times. */
  default String texts(String text, int times) {
    return text(text) + text(text).repeat(times - 1);
  }

  String call(String id, ToolUse use);

  /** A call whose arguments come in pieces, and may be incomplete. */
  default String callInPieces(String id, String tool, List<String> pieces) {
    throw new UnsupportedOperationException("Only OpenAI's format is scripted in pieces");
  }

  String end(long inputTokens, long outputTokens);

  /** The text of a message's content, which is a string or an array of parts. */
  static String textOf(Node content) {
    return textOf(content, "text");
  }

  static String textOf(Node content, String partType) {
    return content.isText()
        ? content.text()
        : content.items().stream()
            .filter(part -> part.get("type").is(partType))
            .map(part -> part.get("text").textOr(""))
            .collect(joining("\n"));
  }

  /** A server-sent event that names its type twice, as Anthropic's and Responses' do. */
  static String event(String type, Object... fields) {
    return "event: " + type + "\ndata: " + Node.object("type", type).with(fields) + "\n\n";
  }
}
