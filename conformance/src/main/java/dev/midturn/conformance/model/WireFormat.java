package dev.midturn.conformance.model;

import static java.util.stream.Collectors.joining;

import dev.midturn.conformance.support.Node;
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

  String call(String id, ToolUse use);

  String end(long inputTokens, long outputTokens);

  /** The text of a message's content, which is a string or an array of parts. */
  static String textOf(Node content) {
    return content.isText()
        ? content.text()
        : content.items().stream()
            .filter(part -> part.get("type").is("text"))
            .map(part -> part.get("text").textOr(""))
            .collect(joining("\n"));
  }
}
