package dev.midturn.conformance.model;

import static java.util.stream.Collectors.joining;

import dev.midturn.conformance.model.ModelRequest.Entry;
import dev.midturn.conformance.model.ModelRequest.Role;
import dev.midturn.conformance.support.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Google's native API, as strict as Gemini 3. Calls have no ids, so their places stand in. */
final class GeminiFormat implements WireFormat {
  private static final String SIGNATURE = "scripted-thought-signature";
  private static final Set<String> VALID_SIGNATURES =
      Set.of(SIGNATURE, "skip_thought_signature_validator");

  private boolean signed;

  @Override
  public ModelRequest read(Node body, Consumer<String> fault) {
    List<Entry> messages = new ArrayList<>();
    List<Node> calls = List.of();
    int step = 0;
    boolean unsigned = false;
    for (Node content : body.get("contents").items()) {
      List<Node> parts = content.get("parts").items();
      List<Node> results = having(parts, "functionResponse");
      if (parts.isEmpty()
          || having(parts, "thoughtSignature").stream()
              .anyMatch(part -> !VALID_SIGNATURES.contains(part.get("thoughtSignature").text()))) {
        fault.accept("a content has no parts, or a signature that is not valid: " + content);
      }
      if (content.get("role").is("model")) {
        calls = having(parts, "functionCall");
        unsigned |= !calls.isEmpty() && !calls.get(0).get("thoughtSignature").exists();
        messages.add(new Entry(Role.ASSISTANT, textOf(parts), places(++step, calls.size())));
      } else if (!content.get("role").is("user")) {
        fault.accept("a content has the role " + content.get("role"));
      } else if (results.isEmpty()) {
        unsigned = false;
        messages.add(Entry.user(textOf(parts)));
      } else {
        if (results.size() != parts.size()
            || !names(results, "functionResponse").equals(names(calls, "functionCall"))) {
          fault.accept(
              "a step's results must be one content, in call order, with nothing else: " + content);
        }
        addResults(results, places(step, results.size()), messages);
      }
    }
    if (unsigned) {
      fault.accept("a call since the last user text is missing its thought signature");
    }
    // The model and the stream are named in the path.
    return new ModelRequest(
        textOf(body.get("systemInstruction", "parts").items()),
        messages,
        tools(body, fault),
        body.with("model", ScriptedModel.NAME, "stream", true));
  }

  private static void addResults(List<Node> results, List<String> ids, List<Entry> messages) {
    for (int i = 0; i < results.size(); i++) {
      Node response = results.get(i).get("functionResponse", "response");
      String text = response.get("output").textOr(response.get("error").textOr(""));
      messages.add(Entry.result(ids.get(i), text));
    }
  }

  private static Map<String, Node> tools(Node body, Consumer<String> fault) {
    Map<String, Node> tools = new LinkedHashMap<>();
    for (Node group : body.get("tools").items()) {
      for (Node tool : group.get("functionDeclarations").items()) {
        Node narrow = tool.get("parameters");
        if (narrow.toString().matches(".*\"(additionalProperties|\\$ref|\\$schema)\".*")) {
          fault.accept("parameters does not take all of JSON Schema: " + tool);
        }
        tools.put(
            tool.get("name").textOr(""),
            narrow.exists() ? narrow : tool.get("parametersJsonSchema"));
      }
    }
    return tools;
  }

  private static List<Node> having(List<Node> parts, String field) {
    return parts.stream().filter(part -> part.get(field).exists()).toList();
  }

  private static List<Node> names(List<Node> parts, String field) {
    return parts.stream().map(part -> part.get(field, "name")).toList();
  }

  private static List<String> places(int step, int count) {
    return IntStream.range(0, count).mapToObj(place -> step + "." + place).toList();
  }

  private static String textOf(List<Node> parts) {
    return parts.stream()
        .filter(part -> !part.get("thought").is(true))
        .map(part -> part.get("text").textOr(""))
        .collect(joining());
  }

  @Override
  public String start(long inputTokens) {
    return "";
  }

  @Override
  public String thought(String text) {
    return chunk(candidate(Node.object("text", text, "thought", true)));
  }

  @Override
  public String text(String text) {
    return chunk(candidate(Node.object("text", text)));
  }

  @Override
  public String call(String id, ToolUse use) {
    return chunk(
        candidate(
            signedIfFirst(
                Node.object(
                    "functionCall", Node.object("name", use.name(), "args", use.arguments())))));
  }

  @Override
  public String end(long inputTokens, long outputTokens) {
    return chunk(
        candidate(signedIfFirst(Node.object("text", ""))).with("finishReason", "STOP"),
        "usageMetadata",
        Node.object("promptTokenCount", inputTokens, "candidatesTokenCount", outputTokens));
  }

  /** The first call bears the signature, or else the last part. */
  private Node signedIfFirst(Node part) {
    boolean first = !signed;
    signed = true;
    return first ? part.with("thoughtSignature", SIGNATURE) : part;
  }

  private static Node candidate(Node part) {
    return Node.object("content", Node.object("role", "model", "parts", List.of(part)));
  }

  private static String chunk(Node candidate, Object... more) {
    return "data: " + Node.object("candidates", List.of(candidate)).with(more) + "\r\n\r\n";
  }
}
