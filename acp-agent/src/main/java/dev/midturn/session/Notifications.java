package dev.midturn.session;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.journal.Journal;
import dev.midturn.port.Notifier;
import dev.midturn.session.state.SessionSettings;
import java.nio.file.Path;

/** Passes on to the user's notifier each question of a session, and each end of a turn (J6). */
record Notifications(Notifier notifier, Path workspace, SessionSettings settings, Journal journal) {
  void observe(Event event) {
    if (event.body() instanceof Event.PermissionAsked asked) {
      send(
          Notifier.Kind.QUESTION,
          (asked.choices() == null ? "Allow? " : "") + asked.row().preview().title());
    } else if (event.body() instanceof Event.TurnEnded ended) {
      send(Notifier.Kind.TURN_END, ended.outcome().description().orElse("The turn has ended."));
    }
  }

  private void send(Notifier.Kind kind, String message) {
    String title = requireNonNullElse(settings.title(), "");
    notifier.send(
        new Notifier.Notification(kind, settings.session(), workspace, title, message),
        journal::notice);
  }
}
