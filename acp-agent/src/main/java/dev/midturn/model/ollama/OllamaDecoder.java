package dev.midturn.model.ollama;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.annotations.SerializedName;
import dev.midturn.model.format.CallDraft;
import dev.midturn.model.format.ResponseDraft;
import dev.midturn.model.format.StreamedText;
import dev.midturn.model.format.Wire;
import dev.midturn.model.http.Failure;
import dev.midturn.model.http.ModelServer;
import dev.midturn.port.Model;
import dev.midturn.port.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads Ollama's lines of JSON. A message has at most one thought and one text. */
final class OllamaDecoder implements ModelServer.EventSink {
  record Chunk(
      @Nullable Delta message,
      @Nullable Boolean done,
      @SerializedName("done_reason") @Nullable String doneReason,
      @SerializedName("prompt_eval_count") @Nullable Long inputTokens,
      @SerializedName("eval_count") @Nullable Long outputTokens) {}

  record Delta(
      @Nullable String content,
      @Nullable String thinking,
      @SerializedName("tool_calls") @Nullable List<OllamaCall> toolCalls) {}

  private final ResponseDraft draft;

  OllamaDecoder(ResponseDraft draft) {
    this.draft = draft;
  }

  @Override
  public boolean accept(JsonElement json) throws Failure {
    Chunk chunk = Wire.event(json, Chunk.class);
    if (chunk.message() != null) {
      apply(chunk.message());
    }
    if (!requireNonNullElse(chunk.done(), false)) {
      return true;
    }
    draft.finish("length".equals(chunk.doneReason()) ? Model.Finish.LENGTH : Model.Finish.COMPLETE);
    if (chunk.inputTokens() != null) {
      draft.usage(
          new Usage(chunk.inputTokens(), requireNonNullElse(chunk.outputTokens(), 0L), 0, 0));
    }
    return false;
  }

  private void apply(Delta delta) throws Failure {
    if (delta.thinking() != null && !delta.thinking().isEmpty()) {
      draft.thought().append(delta.thinking());
    }
    draft.say(requireNonNullElse(delta.content(), ""));
    for (OllamaCall whole : requireNonNullElse(delta.toolCalls(), List.<OllamaCall>of())) {
      CallDraft call = draft.startCall();
      call.identify(whole.id(), whole.function().name());
      call.appendArguments(StreamedText.ofArguments(whole.function().arguments()));
    }
  }
}
