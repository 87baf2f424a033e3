package dev.midturn.model.anthropic;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.annotations.SerializedName;
import dev.midturn.model.format.CallDraft;
import dev.midturn.model.format.PassageDraft;
import dev.midturn.model.format.ResponseDraft;
import dev.midturn.model.format.StreamedText;
import dev.midturn.model.format.Wire;
import dev.midturn.model.http.Failure;
import dev.midturn.model.http.ModelServer;
import dev.midturn.port.Model;
import dev.midturn.port.Usage;
import dev.midturn.protocol.json.Json;
import org.jspecify.annotations.Nullable;

/** Reads a stream of Messages events. Blocks arrive one after the other. */
final class MessagesDecoder implements ModelServer.EventSink {
  /** Keys of a thought's state: its signature, and the encrypted form of a redacted thought. */
  static final String SIGNATURE = "signature";

  static final String REDACTED = "redacted";

  record Event(
      String type,
      @Nullable Start message,
      @SerializedName("content_block") @Nullable Piece block,
      @Nullable Piece delta,
      @Nullable Counts usage) {}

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
      @Nullable JsonElement input,
      @SerializedName("partial_json") @Nullable JsonElement partialJson,
      @SerializedName("stop_reason") @Nullable String stopReason,
      @SerializedName("stop_details") @Nullable StopDetails stopDetails) {}

  record StopDetails(@Nullable String explanation) {}

  record Counts(
      @SerializedName("input_tokens") @Nullable Long input,
      @SerializedName("output_tokens") @Nullable Long output,
      @SerializedName("cache_read_input_tokens") @Nullable Long cacheRead,
      @SerializedName("cache_creation_input_tokens") @Nullable Long cacheWrite) {}

  private final ResponseDraft draft;
  private @Nullable PassageDraft text;
  private @Nullable PassageDraft thought;
  private @Nullable CallDraft call;
  private Usage usage = Usage.NONE;

  MessagesDecoder(ResponseDraft draft) {
    this.draft = draft;
  }

  @Override
  public boolean accept(JsonElement json) throws Failure {
    Event event = Wire.event(json, Event.class);
    Counts counts = event.message() == null ? event.usage() : event.message().usage();
    if (counts != null) {
      count(counts);
    }
    if (event.block() != null) {
      start(event.block());
      apply(event.block());
    } else if (event.delta() != null) {
      apply(event.delta());
    }
    return !event.type().equals("message_stop");
  }

  private void start(Piece block) throws Failure {
    text = null;
    thought = null;
    call = null;
    if ("tool_use".equals(block.type())) {
      call = draft.startCall();
      call.identify(block.id(), block.name());
      if (block.input() instanceof JsonObject whole && !whole.isEmpty()) {
        call.appendArguments(Json.write(whole));
      }
    }
  }

  private void apply(Piece piece) throws Failure {
    if (piece.text() != null) {
      text = text == null ? draft.startText() : text;
      text.append(StreamedText.of(piece.text()));
    } else if (piece.thinking() != null || piece.signature() != null || piece.data() != null) {
      thought = thought == null ? draft.startThought() : thought;
      thought.append(StreamedText.of(piece.thinking()));
      thought.keep(SIGNATURE, piece.signature());
      thought.keep(REDACTED, piece.data());
    } else if (call != null) {
      call.appendArguments(StreamedText.of(piece.partialJson()));
    }
    if ("refusal".equals(piece.stopReason())) {
      draft.refuse(piece.stopDetails() == null ? null : piece.stopDetails().explanation());
    } else if (piece.stopReason() != null) {
      draft.finish(
          switch (piece.stopReason()) {
            case "max_tokens", "model_context_window_exceeded" -> Model.Finish.LENGTH;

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
