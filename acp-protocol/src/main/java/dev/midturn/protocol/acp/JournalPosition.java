package dev.midturn.protocol.acp;

import com.google.gson.annotations.SerializedName;
import dev.midturn.protocol.id.SessionId;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.jspecify.annotations.Nullable;

/**
 * How far a client has got in a session's journal. Given to {@code session/resume}, it brings all
 * that has happened since.
 *
 * @param more true on an update that shows only a part of its event, of which the next has more
 */
public record JournalPosition(long seq, @Nullable Boolean more) {
  /** The {@code _meta} that carries a position. */
  public record Meta(@Nullable JournalPosition midturn) {
    public static Meta at(long seq) {
      return new Meta(new JournalPosition(seq, null));
    }

    public static Meta within(long seq) {
      return new Meta(new JournalPosition(seq, true));
    }
  }

  /** The client has moved on with no update to show for it. */
  public record Moved(SessionId sessionId, @SerializedName("_meta") Meta meta) {}

  /** What the agent calls on a client that keeps its position. */
  public interface Listener {
    String METHOD = "_midturn/position";

    @JsonNotification(METHOD)
    void moved(Moved notification);
  }

  public JournalPosition {
    if (seq < 0) {
      throw new IllegalArgumentException("seq must be 0 or more");
    }
  }
}
