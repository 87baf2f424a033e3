package dev.midturn.protocol.dialect;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.jspecify.annotations.Nullable;

/** zcoder's queue method. All parameters are strings, and an empty one counts as absent. */
public interface ZcoderInput {
  int MAX_TEXT_BYTES = 65_536;

  @JsonRequest("_zcoder/input")
  CompletableFuture<Result> input(Request request);

  /** {@code action} is submit (the default), status, list or drop. */
  record Request(
      SessionId sessionId,
      @Nullable String action,
      @Nullable String turnId,
      @Nullable String messageId,
      @Nullable String mode,
      @Nullable String text) {}

  /** A receipt has the first two fields; a listing has the last two. */
  record Result(
      @SerializedName("message_id") @Nullable InputId messageId,
      MidturnInput.@Nullable State state,
      @SerializedName("turn_id") @Nullable String turnId,
      @Nullable String pending) {
    public static Result receipt(InputId messageId, MidturnInput.State state) {
      return new Result(messageId, state, null, null);
    }

    public static Result listing(@Nullable TurnId openTurn, String pending) {
      return new Result(null, null, openTurn == null ? "" : openTurn.value(), pending);
    }
  }
}
