package dev.midturn.conformance.model;

import static java.util.stream.Collectors.joining;

import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.NotOffered;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One request that an agent really made, in terms common to all wire formats.
 *
 * @param tools the JSON schema of each tool's arguments, by name
 */
public record ModelRequest(
    String system, List<Entry> messages, Map<String, Node> tools, Node body) {

  /** Who a message is from. */
  public enum Role {
    USER,
    ASSISTANT,
    TOOL
  }

  /**
   * One message.
   *
   * @param callIds the calls that an assistant message makes, or the one that a result answers
   */
  public record Entry(Role role, String text, List<String> callIds) {
    static Entry user(String text) {
      return new Entry(Role.USER, text, List.of());
    }

    static Entry result(String callId, String text) {
      return new Entry(Role.TOOL, text, List.of(callId));
    }

    String shape() {
      return role == Role.USER ? "user:" + text : role.name().toLowerCase(Locale.ROOT);
    }
  }

  /** The conversation in short: {@code user:TEXT}, {@code assistant} or {@code tool} each. */
  public List<String> shape() {
    return messages.stream().map(Entry::shape).toList();
  }

  public List<String> texts(Role role) {
    return messages.stream().filter(entry -> entry.role() == role).map(Entry::text).toList();
  }

  /** The user messages that are one of {@code texts}, in order and with any repeats. */
  public List<String> delivered(String... texts) {
    return texts(Role.USER).stream().filter(Set.of(texts)::contains).toList();
  }

  public Entry last() {
    return messages.get(messages.size() - 1);
  }

  /** All message text, for when it does not matter who said a thing. */
  public String allText() {
    return messages.stream().map(Entry::text).collect(joining("\n"));
  }

  ToolUse shell(String command) {
    for (String parameter : List.of("command", "cmd")) {
      for (Map.Entry<String, Node> tool : tools.entrySet()) {
        if (tool.getValue().get("properties", parameter, "type").is("string")) {
          return new ToolUse(tool.getKey(), placeholders(tool.getValue()).with(parameter, command));
        }
      }
    }
    throw new NotOffered("there is no shell tool");
  }

  private static Node placeholders(Node schema) {
    Node arguments = Node.object();
    for (String required : schema.get("required").texts()) {
      arguments = arguments.with(required, "scripted");
    }
    // A login shell would time the user's profile too.
    return schema.get("properties", "login").exists() ? arguments.with("login", false) : arguments;
  }

  /** Reports what every provider refuses: above all, calls and results that do not pair up. */
  void check(Consumer<String> fault) {
    if (!body.get("model").isText() || !body.get("stream").is(true)) {
      fault.accept("it must name a model and ask for a stream");
    }
    if (messages.isEmpty() || messages.get(0).role() != Role.USER) {
      fault.accept("the conversation must open with a user message");
    } else if (last().role() == Role.ASSISTANT) {
      fault.accept("it ends with an assistant message, so there is nothing to answer");
    }
    tools.forEach(
        (name, schema) -> {
          if (Stream.of("anyOf", "oneOf", "allOf").anyMatch(schema.keys()::contains)) {
            fault.accept("the schema of " + name + " has a choice at its root");
          }
        });
    Set<String> seen = new HashSet<>();
    Set<String> open = new HashSet<>();
    for (Entry entry : messages) {
      if (entry.role() == Role.TOOL) {
        if (!open.removeAll(entry.callIds())) {
          fault.accept("the result of " + entry.callIds() + " answers no open call");
        }
        continue;
      }
      if (!open.isEmpty()) {
        break;
      }
      for (String id : entry.callIds()) {
        if (id.isEmpty() || !seen.add(id)) {
          fault.accept("the call id '" + id + "' is empty or used twice");
        }
        open.add(id);
      }
    }
    if (!open.isEmpty()) {
      fault.accept("no result follows the calls " + open);
    }
  }
}
