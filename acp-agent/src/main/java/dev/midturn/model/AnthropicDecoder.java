package dev.midturn.model;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.annotations.SerializedName;
import dev.midturn.port.Model;
import dev.midturn.port.Usage;
import dev.midturn.protocol.json.Json;
import org.jspecify.annotations.Nullable;

/** Reads a stream of Messages events. Blocks arrive one after the other. */
final class AnthropicDecoder implements Wire.Decoder {
  record Event(
      String type,
      @Nullable Start message,
      @SerializedName("content_block") @Nullable Piece block,
      @Nullable Piece delta,
      @Nullable Counts usage,
      @Nullable JsonElement error) {}

  record Start(@Nullable Counts usage) {}

  /** The start of a block, a delta to one, or the delta that ends the message. */
  record Piece(
      @Nullable String type,
      @Nullable JsonElement text,
      @Nullable JsonElement thinking,
      @Nullable String signature,
      @Nullable String data,
      @Nullable String id,
      @Nullable String name,
      @SerializedName("partial_json") @Nullable JsonElement partialJson,
      @SerializedName("stop_reason") @Nullable String stopReason) {}

  record Counts(
      @SerializedName("input_tokens") @Nullable Long input,
      @SerializedName("output_tokens") @Nullable Long output,
      @SerializedName("cache_read_input_tokens") @Nullable Long cacheRead,
      @SerializedName("cache_creation_input_tokens") @Nullable Long cacheWrite) {}

  private final Draft draft;
  private @Nullable DraftCall call;
  private Usage usage = Usage.NONE;

  AnthropicDecoder(Draft draft) {
    this.draft = draft;
  }

  @Override
  public boolean accept(JsonElement json) throws Failure {
    Event event = Json.bind(json, Event.class, "");
    if (event.error() != null) {
      throw Failure.event(event.error());
    }
    Counts counts = event.message() == null ? event.usage() : event.message().usage();
    if (counts != null) {
      count(counts);
    }
    Piece piece = event.block() == null ? event.delta() : event.block();
    if (piece != null) {
      apply(piece);
    }
    if (event.type().equals("content_block_stop")) {
      call = null;
      draft.endThought(null);
    }
    return !event.type().equals("message_stop");
  }

  private void apply(Piece piece) throws Failure {
    draft.text(StreamedText.of(piece.text()));
    draft.thought(StreamedText.of(piece.thinking()));
    if (piece.signature() != null && !piece.signature().isEmpty()) {
      draft.signThought(draft.counted(piece.signature()));
    }
    if ("redacted_thinking".equals(piece.type()) && piece.data() != null) {
      draft.endThought(draft.counted(piece.data()));
    }
    if ("tool_use".equals(piece.type())) {
      call = draft.startCall();
      call.identify(
          draft.counted(requireNonNullElse(piece.id(), "")),
          draft.counted(requireNonNullElse(piece.name(), "")));
    }
    if (call != null) {
      call.appendArguments(draft.counted(StreamedText.of(piece.partialJson())));
    }
    if (piece.stopReason() != null) {
      draft.finish(
          switch (piece.stopReason()) {
            case "max_tokens", "model_context_window_exceeded" -> Model.Finish.LENGTH;
            case "refusal" -> Model.Finish.REFUSAL;
            default -> Model.Finish.COMPLETE;
          });
    }
  }

  /** Counts are running totals, and {@code input_tokens} leaves out what the cache holds. */
  private void count(Counts counts) {
    long fresh =
        requireNonNullElse(
            counts.input(),
            usage.inputTokens() - usage.cacheReadTokens() - usage.cacheWriteTokens());
    long read = requireNonNullElse(counts.cacheRead(), usage.cacheReadTokens());
    long written = requireNonNullElse(counts.cacheWrite(), usage.cacheWriteTokens());
    long output = requireNonNullElse(counts.output(), usage.outputTokens());
    usage = new Usage(fresh + read + written, output, read, written);
    draft.usage(usage);
  }
}
