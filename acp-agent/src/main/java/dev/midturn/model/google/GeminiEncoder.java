package dev.midturn.model.google;

import static java.util.Objects.requireNonNull;

import dev.midturn.model.format.EncodedList;
import dev.midturn.model.format.Wire;
import dev.midturn.model.google.GeminiContent.FunctionCall;
import dev.midturn.model.google.GeminiContent.FunctionResponse;
import dev.midturn.model.google.GeminiContent.Part;
import dev.midturn.port.Effort;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.Verbatim;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes Gemini requests. All results of a step share one content, and a steer gets its own after
 * them: text behind a result in the same content is refused.
 */
final class GeminiEncoder implements Wire.Encoder {
  private static final String USER = "user";

  /**
   * Google's stand-in for the signature of a call that it did not sign, such as another model's.
   */
  private static final String UNSIGNED = "skip_thought_signature_validator";

  record Head(
      @Nullable GeminiContent systemInstruction,
      @Nullable List<Tools> tools,
      @Nullable Generation generationConfig) {}

  record Tools(List<Declaration> functionDeclarations) {}

  /** The field {@code parameters} would refuse much of JSON Schema. */
  record Declaration(String name, String description, Verbatim parametersJsonSchema) {}

  record Generation(Thinking thinkingConfig) {}

  record Thinking(
      boolean includeThoughts, @Nullable Effort thinkingLevel, @Nullable Integer thinkingBudget) {
    /** Gemini has no level for not thinking, but takes a budget of no tokens. */
    static Thinking of(@Nullable Effort effort) {
      return effort == Effort.NONE
          ? new Thinking(false, null, 0)
          : new Thinking(true, effort, null);
    }
  }

  private final boolean thinks;
  private final EncodedList<GeminiContent> contents = new EncodedList<>("contents", 1);
  private final Map<String, FunctionCall> callsOfStep = new HashMap<>();
  private List<Part> resultsOfStep = new ArrayList<>();
  private @Nullable GeminiContent instruction;

  GeminiEncoder(boolean thinks) {
    this.thinks = thinks;
  }

  @Override
  public void instruct(String systemPrompt) {
    instruction = new GeminiContent(null, List.of(Part.of(systemPrompt, false, null)));
  }

  @Override
  public void add(Message.User user) {
    Stream<ContentBlock> blocks =
        user.content().stream().filter(block -> !block.equals(new ContentBlock.Text("")));
    contents.add(new GeminiContent(USER, blocks.map(Part::of).toList()));
  }

  @Override
  public Buffer body(Model.Request request) {
    List<Declaration> declarations =
        request.tools().stream()
            .map(
                spec ->
                    new Declaration(
                        spec.name(), spec.description(), new Verbatim(spec.parameters())))
            .toList();
    return contents.inside(
        new Head(
            instruction,
            declarations.isEmpty() ? null : List.of(new Tools(declarations)),
            thinks ? new Generation(Thinking.of(request.effort())) : null));
  }

  @Override
  public void add(Message.Assistant response) {
    callsOfStep.clear();
    resultsOfStep = new ArrayList<>();
    List<Part> parts = new ArrayList<>();
    for (Message.Part part : response.parts()) {
      if (part instanceof Message.Call call) {
        String signature = call.state().get(GeminiDecoder.SIGNATURE);
        FunctionCall sent =
            new FunctionCall(
                call.state().get(GeminiDecoder.CALL_ID), call.name(), Json.parse(call.arguments()));
        boolean foreign = response.author() == null || call.defect() != null;
        parts.add(
            Part.of(
                sent,
                signature == null && callsOfStep.isEmpty() && foreign ? UNSIGNED : signature));
        callsOfStep.put(call.id(), sent);
      } else if (part instanceof Message.Text text) {
        addPassage(text.text(), false, part.state(), parts);
      } else if (part instanceof Message.Thought thought && response.author() != null) {
        addPassage(thought.text(), true, part.state(), parts);
      }
    }
    contents.add(new GeminiContent("model", parts));
  }

  @Override
  public void add(Message.Result result) {
    if (resultsOfStep.isEmpty()) {
      contents.add(new GeminiContent(USER, resultsOfStep));
    }
    FunctionCall call = requireNonNull(callsOfStep.get(result.callId()));
    Map<String, String> answer = Map.of(result.failed() ? "error" : "output", result.text());
    resultsOfStep.add(Part.of(new FunctionResponse(call.id(), call.name(), answer)));
  }

  /** A signature goes back on exactly the piece of text that it came with, even an empty one. */
  private static void addPassage(
      String text, boolean thought, Map<String, String> state, List<Part> parts) {
    String signature = state.get(GeminiDecoder.SIGNATURE);
    int from = Integer.parseInt(state.getOrDefault(GeminiDecoder.SIGNED_FROM, "0"));
    int to = Integer.parseInt(state.getOrDefault(GeminiDecoder.SIGNED_TO, "0"));
    if (from > 0) {
      parts.add(Part.of(text.substring(0, from), thought, null));
    }
    if (signature != null) {
      parts.add(Part.of(text.substring(from, to), thought, signature));
    }
    if (to < text.length()) {
      parts.add(Part.of(text.substring(to), thought, null));
    }
  }
}
