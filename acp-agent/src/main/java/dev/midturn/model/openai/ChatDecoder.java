package dev.midturn.model.openai;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.annotations.SerializedName;
import dev.midturn.model.format.CallDraft;
import dev.midturn.model.format.ResponseDraft;
import dev.midturn.model.format.StreamedText;
import dev.midturn.model.format.Wire;
import dev.midturn.model.http.Failure;
import dev.midturn.model.http.ModelServer;
import dev.midturn.port.Model;
import dev.midturn.protocol.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a stream of Chat Completions chunks. A message has at most one thought and one text. */
final class ChatDecoder implements ModelServer.EventSink {
  /** The key of a thought's state that says under which of the next three names it came. */
  static final String FIELD = "field";

  static final String REASONING = "reasoning";
  static final String REASONING_CONTENT = "reasoning_content";
  static final String CONTENT = "content";
  static final String DETAILS = "reasoning_details";
  static final String EXTRA_CONTENT = "extra_content";

  record Chunk(@Nullable List<Choice> choices, @Nullable Counts usage) {}

  /** A server that ignores {@code stream} sends one whole {@code message}. */
  record Choice(
      @Nullable Delta delta,
      @Nullable Delta message,
      @SerializedName("finish_reason") @Nullable String finishReason) {}

  record Delta(
      @Nullable JsonElement content,
      @Nullable JsonElement refusal,
      @Nullable JsonElement reasoning,
      @SerializedName(REASONING_CONTENT) @Nullable JsonElement reasoningContent,
      @SerializedName(DETAILS) @Nullable List<JsonElement> reasoningDetails,
      @SerializedName("tool_calls") @Nullable List<CallDelta> toolCalls) {}

  record CallDelta(
      @Nullable Integer index,
      @Nullable String id,
      @Nullable Invocation function,
      @SerializedName(EXTRA_CONTENT) @Nullable JsonElement extraContent) {}

  record Invocation(@Nullable String name, @Nullable JsonElement arguments) {}

  /** Mistral's reasoning models send content as a list of these. */
  record Part(@Nullable JsonElement text, @Nullable List<Part> thinking) {}

  record Counts(
      @SerializedName("prompt_tokens") @Nullable Long prompt,
      @SerializedName("completion_tokens") @Nullable Long completion,
      @SerializedName("total_tokens") @Nullable Long total,
      @SerializedName("prompt_tokens_details") @Nullable CacheCounts cache) {}

  private final ResponseDraft draft;
  private final CallAssembler calls;
  private final ReasoningDetails details = new ReasoningDetails();

  private boolean reasoningIsAnEcho;
  private boolean refused;

  ChatDecoder(ResponseDraft draft, boolean reasoningIsAnEcho) {
    this.draft = draft;
    this.calls = new CallAssembler(draft);
    this.reasoningIsAnEcho = reasoningIsAnEcho;
  }

  @Override
  public boolean accept(JsonElement json) throws Failure {
    Chunk chunk = Wire.event(json, Chunk.class);
    if (chunk.usage() != null) {
      count(chunk.usage());
    }
    if (chunk.choices() != null && !chunk.choices().isEmpty()) {
      Choice choice = chunk.choices().get(0);
      Delta delta = choice.delta() == null ? choice.message() : choice.delta();
      if (delta != null) {
        takeReasoning(delta);
        takeContent(delta);
        takeCalls(requireNonNullElse(delta.toolCalls(), List.of()));
      }
      if (choice.finishReason() != null && !choice.finishReason().isEmpty()) {
        draft.finish(finish(choice.finishReason()));
      }
    }
    return true;
  }

  @Override
  public void end() throws Failure {
    String whole = details.finish();
    if (whole != null) {
      draft.thought().keep(DETAILS, whole);
    }
  }

  /** Servers fill several of the fields with the same words, which are shown once. */
  private void takeReasoning(Delta delta) throws Failure {
    String detailed = "";
    if (delta.reasoningDetails() != null) {
      reasoningIsAnEcho = true;
      for (JsonElement piece : delta.reasoningDetails()) {
        if (piece instanceof JsonObject entry) {
          draft.counted(StreamedText.of(entry.get("data")));
          var unused =
              draft
                  .thought(); // Encrypted reasoning has no words, but needs its place in the order.
          detailed += details.add(entry);
        }
      }
    }
    String content = StreamedText.of(delta.reasoningContent());
    String plain = StreamedText.of(delta.reasoning());
    if (content.isEmpty()) {
      think(plain.isEmpty() ? detailed : plain, reasoningIsAnEcho ? null : REASONING);
    } else {
      think(content, REASONING_CONTENT);
    }
  }

  private void takeContent(Delta delta) throws Failure {
    if (delta.content() instanceof JsonArray parts) {
      for (JsonElement element : parts) {
        Part part = Json.bind(element, Part.class, CONTENT);
        for (Part inner : requireNonNullElse(part.thinking(), List.<Part>of())) {
          think(StreamedText.of(inner.text()), CONTENT);
        }
        draft.say(StreamedText.of(part.text()));
      }
    } else {
      draft.say(StreamedText.of(delta.content()));
    }
    String refusal = StreamedText.of(delta.refusal());
    refused |= !refusal.isEmpty();
    draft.say(refusal);
  }

  private void takeCalls(List<CallDelta> deltas) throws Failure {
    for (CallDelta delta : deltas) {
      Invocation function = requireNonNullElse(delta.function(), new Invocation(null, null));
      CallDraft call =
          calls.accept(
              delta.index(),
              requireNonNullElse(delta.id(), ""),
              requireNonNullElse(function.name(), ""),
              StreamedText.ofArguments(function.arguments()));
      if (call != null && delta.extraContent() != null) {
        call.keep(EXTRA_CONTENT, Json.write(delta.extraContent()));
      }
    }
  }

  private void think(String words, @Nullable String field) throws Failure {
    if (!words.isEmpty()) {
      draft.thought().append(words);
      draft.thought().keep(FIELD, field);
    }
  }

  /**
   * Gemini and xAI leave thinking tokens out of the completion, and count them only in the total.
   */
  private void count(Counts counts) {
    long input = requireNonNullElse(counts.prompt(), 0L);
    long output =
        Math.max(
            requireNonNullElse(counts.completion(), 0L),
            requireNonNullElse(counts.total(), 0L) - input);
    draft.usage(CacheCounts.usage(input, output, counts.cache()));
  }

  private Model.Finish finish(String reason) throws Failure {
    if (reason.contains("MALFORMED_")) {
      throw new Failure(Failure.Kind.GARBLED, reason);
    }
    return switch (reason) {
      case "length", "max_tokens", "model_length" -> Model.Finish.LENGTH;
      case "content_filter", "refusal" -> Model.Finish.REFUSAL;
      case "error", "abort", "network_error", "insufficient_system_resource" ->
          throw new Failure(Failure.Kind.CUT_OFF, "its finish reason is \"" + reason + "\"");
      default -> refused ? Model.Finish.REFUSAL : Model.Finish.COMPLETE;
    };
  }
}
