package dev.midturn.inbox;

import dev.midturn.history.Goal;
import dev.midturn.history.Spending;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A session as the store has it.
 *
 * @param workspace the real path of its folder
 * @param title null until its first prompt
 * @param headless whether only scripts have had it open
 */
public record StoredSession(
    SessionId id,
    Path workspace,
    Instant createdAt,
    Instant updatedAt,
    @Nullable String title,
    @Nullable TurnId openTurn,
    Limits limits,
    Preferences preferences,
    Spending spending,
    @Nullable Goal goal,
    boolean headless) {

  /** A place in the list of sessions, from which the next page starts. */
  public record Position(Instant updatedAt, SessionId id) {}

  public Position position() {
    return new Position(updatedAt, id);
  }
}
