package dev.midturn.front.shared.zcoder;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import org.jspecify.annotations.Nullable;

/**
 * The bodies of zcoder's protocol 1, but for its events. All are flat, because zcoder's parser
 * fails on anything nested. It ignores unknown scalars, which is where midturn's additions go.
 */
public interface Zcoder {
  int PROTOCOL = 1;
  int DEFAULT_PORT = 7337;

  /** The reason for a request whose connection broke off. */
  String INCOMPLETE = "incomplete_request";

  /** The reason of the 503 that takes the place of every error while the server stops. */
  String STOPPING = "server_stopping";

  /** Only {@code protocol} is certain. The last two are midturn's. */
  record Hello(
      int protocol,
      @SerializedName("server_name") @Nullable String serverName,
      @Nullable String workspace,
      @Nullable String model,
      @Nullable String profile,
      @SerializedName("command_policy") @Nullable String commandPolicy,
      @SerializedName("model_status") @Nullable String modelStatus,
      @SerializedName("model_error") @Nullable String modelError,
      @Nullable String harnesses,
      @Nullable Boolean sessions,
      @Nullable Boolean goals,
      @SerializedName("input_queue") @Nullable Boolean inputQueue,
      @Nullable Boolean documents,
      @SerializedName("document_context") @Nullable Boolean documentContext,
      @SerializedName("long_poll") @Nullable Boolean longPoll,
      @SerializedName("session_scope") @Nullable Boolean sessionScope) {

    public boolean hasSessions() {
      return Boolean.TRUE.equals(sessions);
    }

    public boolean hasQueue() {
      return Boolean.TRUE.equals(inputQueue);
    }

    /** Whether requests may name their session and turn, so that turns run side by side. */
    public boolean isScoped() {
      return Boolean.TRUE.equals(sessionScope);
    }
  }

  record Model(
      @SerializedName("model_status") String status,
      @SerializedName("model_error") @Nullable String error) {}

  /**
   * The last three are midturn's.
   *
   * @param promptId lets a client that lost the reply find the turn
   * @param stream asks for responses in pieces, which share a {@code message_id}
   */
  record Turn(
      String prompt,
      @SerializedName("structured_events") @Nullable Boolean structuredEvents,
      @SerializedName("session_id") @Nullable SessionId sessionId,
      @SerializedName("prompt_id") @Nullable String promptId,
      @Nullable Boolean stream) {}

  record TurnOpened(
      @SerializedName("turn_id") TurnId turnId,
      @SerializedName("session_id") @Nullable SessionId sessionId) {}

  /** {@code decision} is "y", "a" for always, or "n". */
  record Approval(
      @Nullable String id,
      @Nullable String decision,
      @SerializedName("session_id") @Nullable SessionId sessionId) {}

  record Cancel(
      @SerializedName("session_id") @Nullable SessionId sessionId,
      @SerializedName("turn_id") @Nullable TurnId turnId,
      @SerializedName("continue_queued") @Nullable Boolean continueQueued) {}

  record Ok(boolean ok, @Nullable Boolean continued) {}

  record SessionName(SessionId id) {}

  /** For all four input routes. An empty string counts as absent. */
  record Input(
      @SerializedName("session_id") SessionId sessionId,
      @SerializedName("turn_id") @Nullable String turnId,
      @SerializedName("message_id") @Nullable String messageId,
      @Nullable String mode,
      @Nullable String text) {}

  /** {@code reason} is midturn's: what ACP sends as {@code data.reason}. */
  record Problem(String error, @Nullable String reason) {
    /**
     * Whether the server has turned the request down. Any other problem leaves its fate as unknown
     * as a dropped connection does.
     */
    public boolean isRefusal() {
      return !INCOMPLETE.equals(reason) && !STOPPING.equals(reason);
    }
  }
}
