package dev.midturn.model;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.annotations.SerializedName;
import dev.midturn.port.Model;
import dev.midturn.port.Usage;
import dev.midturn.protocol.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a stream of Chat Completions chunks. */
final class OpenAiDecoder implements Wire.Decoder {
  record Chunk(
      @Nullable List<Choice> choices,
      @Nullable Counts usage,
      @Nullable JsonElement error,
      @Nullable String object) {}

  /** A server that ignores {@code stream} sends one whole {@code message}. */
  record Choice(
      @Nullable Delta delta,
      @Nullable Delta message,
      @SerializedName("finish_reason") @Nullable String finishReason) {}

  record Delta(
      @Nullable JsonElement content,
      @Nullable JsonElement refusal,
      @Nullable JsonElement reasoning,
      @SerializedName("reasoning_content") @Nullable JsonElement reasoningContent,
      @SerializedName("tool_calls") @Nullable List<CallDelta> toolCalls) {}

  record CallDelta(@Nullable Integer index, @Nullable String id, @Nullable Invocation function) {}

  record Invocation(@Nullable String name, @Nullable JsonElement arguments) {}

  /** Mistral's reasoning models send content as a list of these. */
  record Part(@Nullable JsonElement text, @Nullable List<Part> thinking) {}

  record Counts(
      @SerializedName("prompt_tokens") @Nullable Long prompt,
      @SerializedName("completion_tokens") @Nullable Long completion,
      @SerializedName("prompt_tokens_details") @Nullable Details details) {}

  record Details(@SerializedName("cached_tokens") @Nullable Long cached) {}

  private final Draft draft;
  private final String modelName;
  private final CallAssembler calls;
  private boolean refused;

  OpenAiDecoder(Draft draft, String modelName) {
    this.draft = draft;
    this.modelName = modelName;
    this.calls = new CallAssembler(draft);
  }

  @Override
  public boolean accept(JsonElement json) throws Failure {
    Chunk chunk = Json.bind(json, Chunk.class, "");
    if (chunk.error() != null || "error".equals(chunk.object())) {
      throw Failure.event(requireNonNullElse(chunk.error(), json));
    }
    if (chunk.usage() != null) {
      count(chunk.usage());
    }
    if (chunk.choices() != null && !chunk.choices().isEmpty()) {
      Choice choice = chunk.choices().get(0);
      Delta delta = choice.delta() == null ? choice.message() : choice.delta();
      if (delta != null) {
        apply(delta);
      }
      if (choice.finishReason() != null && !choice.finishReason().isEmpty()) {
        draft.finish(finish(choice.finishReason()));
      }
    }
    return true;
  }

  private void apply(Delta delta) throws Failure {
    // Some servers fill both fields with the same text.
    String reasoning = StreamedText.of(delta.reasoningContent());
    if (reasoning.isEmpty()) {
      draft.thought(StreamedText.of(delta.reasoning()));
    } else {
      draft.thought(reasoning);
      draft.signThought(modelName);
    }
    if (delta.content() instanceof JsonArray parts) {
      for (JsonElement element : parts) {
        Part part = Json.bind(element, Part.class, "content");
        for (Part thought : requireNonNullElse(part.thinking(), List.<Part>of())) {
          draft.thought(StreamedText.of(thought.text()));
        }
        draft.text(StreamedText.of(part.text()));
      }
    } else {
      draft.text(StreamedText.of(delta.content()));
    }
    String refusal = StreamedText.of(delta.refusal());
    refused |= !refusal.isEmpty();
    draft.text(refusal);
    for (CallDelta call : requireNonNullElse(delta.toolCalls(), List.<CallDelta>of())) {
      Invocation function = requireNonNullElse(call.function(), new Invocation(null, null));

      calls.accept(
          call.index(),
          requireNonNullElse(call.id(), ""),
          requireNonNullElse(function.name(), ""),
          StreamedText.ofArguments(function.arguments()));
    }
  }

  private void count(Counts counts) {
    Long cached = counts.details() == null ? null : counts.details().cached();
    draft.usage(
        new Usage(
            requireNonNullElse(counts.prompt(), 0L),
            requireNonNullElse(counts.completion(), 0L),
            requireNonNullElse(cached, 0L),
            0));
  }

  private Model.Finish finish(String reason) throws Failure {
    return switch (reason) {
      case "length", "max_tokens", "model_length" -> Model.Finish.LENGTH;
      case "content_filter" -> Model.Finish.REFUSAL;
      case "error", "abort", "network_error", "insufficient_system_resource" ->
          throw new Failure(Failure.Kind.CUT_OFF, "its finish reason is \"" + reason + "\"");
      default -> refused ? Model.Finish.REFUSAL : Model.Finish.COMPLETE;
    };
  }
}
