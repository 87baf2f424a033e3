package dev.midturn.port;

import dev.midturn.protocol.id.SessionId;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Tells a user who has left the desk that a session needs them, or has finished (J6). */
@FunctionalInterface
public interface Notifier {
  Notifier NONE = (notification, problems) -> {};

  /**
   * It must not block. {@code problems} takes what the user should know if they could not be told.
   */
  void send(Notification notification, Consumer<String> problems);

  enum Kind {
    QUESTION,
    TURN_END
  }

  /** {@code message} is what is asked, or how the turn ended. */
  record Notification(Kind kind, SessionId session, Path workspace, String title, String message) {}
}
