package dev.midturn.front.server.zcoder;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.front.server.ServedSessions;
import dev.midturn.inbox.Refusal;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.Session;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Protocol 1's one selected session, which is meant by every request that names none. */
final class SelectedSession {
  private final ServedSessions sessions;
  private volatile @Nullable SessionId selected;

  SelectedSession(ServedSessions sessions) {
    this.sessions = sessions;
  }

  boolean is(SessionId id) {
    return id.equals(selected);
  }

  /** The named session, or else the selected one if that is open. */
  Optional<Session> find(@Nullable SessionId named) {
    return named == null || named.value().isEmpty()
        ? Optional.ofNullable(selected).flatMap(sessions::find)
        : Optional.of(sessions.open(named));
  }

  /** Runs {@code work} in the selected session, which must be idle. Makes one if there is none. */
  synchronized <T> T whileIdle(Function<Session, T> work) {
    requireIdle();
    SessionId id = selected;
    return work.apply(id == null ? select(sessions::create) : sessions.open(id));
  }

  @CanIgnoreReturnValue
  synchronized Session select(Supplier<Session> choice) {
    requireIdle();
    Session chosen = choice.get();
    selected = chosen.id();
    return chosen;
  }

  void requireIdle() {
    if (find(null).flatMap(it -> it.openTurn()).isPresent()) {
      throw new Refusal(
          Refusal.Reason.TURN_IN_PROGRESS,
          "A turn is running in the selected session. Wait for it, cancel it, or send this as input");
    }
  }
}
