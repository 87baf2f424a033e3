package dev.midturn.front.terminal.command;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.terminal.agent.AwaitedAnswers;
import dev.midturn.front.terminal.agent.SessionChoice;
import dev.midturn.front.terminal.agent.SessionFacts;
import dev.midturn.front.terminal.agent.SessionSwitcher;
import dev.midturn.front.terminal.agent.TurnTracker;
import dev.midturn.front.terminal.editor.NotSent;
import dev.midturn.front.terminal.overlay.OverlaySlot;
import dev.midturn.front.terminal.overlay.Picker;
import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.transcript.TranscriptView;
import dev.midturn.protocol.acp.Sessions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.concurrent.Executor;

/** {@code /new}, {@code /clear}, {@code /fork} and {@code /resume}. */
public record SessionCommands(
    SessionSwitcher sessions,
    Executor loop,
    AwaitedAnswers answers,
    TurnTracker turn,
    OverlaySlot overlays,
    TranscriptView transcript,
    Clock clock) {
  private static final int MAX_LISTED = 2_000;

  public List<LocalCommand> commands() {
    return List.of(
        new LocalCommand("new", null, "Start a new session; this one is kept", none -> startNew()),
        new LocalCommand("clear", null, "The same as /new", none -> startNew()),
        new LocalCommand(
            "fork", null, "Go on in a copy of this session; this one is kept", none -> fork()),
        new LocalCommand("resume", "[WORDS]", "Find an earlier session and reopen it", this::pick));
  }

  private void startNew() throws NotSent {
    turn.requireIdle();
    open(
        new SessionChoice.New(),
        List.of(SessionFacts.MODEL, SessionFacts.EFFORT, SessionFacts.APPROVAL),
        "New session");
  }

  private void fork() throws NotSent {
    turn.requireIdle();
    if (!sessions.canFork()) {
      throw new NotSent("this server cannot fork a session.");
    }
    open(
        new SessionChoice.Fork(turn.session()),
        List.of(SessionFacts.APPROVAL),
        "A fork. /resume leads back to the original");
  }

  private void pick(String words) throws NotSent {
    turn.requireIdle();
    if (!sessions.canResume()) {
      throw new NotSent("this server does not list its sessions.");
    }
    Picker<Sessions.Info> picker =
        new Picker<Sessions.Info>("Resume")
            .searchFor(words)
            .on(Key.Action.ENTER, "enter reopen", this::resume);
    overlays.open(picker);
    answers.await(
        sessions
            .list(MAX_LISTED, words)
            .whenCompleteAsync((all, failure) -> picker.show(List.of()), loop),
        all ->
            picker.show(
                all.stream()
                    .filter(session -> !session.sessionId().equals(turn.session()))
                    .map(session -> new Picker.Item<>(session, title(session), detail(session)))
                    .toList()));
  }

  /**
   * Resumes a session with its own model, but with the approval policy that the user has chosen
   * here.
   */
  private void resume(Sessions.Info session) {
    open(
        new SessionChoice.Named(session.sessionId()),
        List.of(SessionFacts.APPROVAL),
        title(session));
  }

  private void open(SessionChoice choice, List<String> keptOptions, String title) {
    if (!turn.queue().isEmpty()) {
      transcript.notice(
          Style.WARNING,
          "This session keeps its " + Rows.count(turn.queue().size(), "queued input") + ".");
    }
    answers.await(sessions.switchTo(choice, keptOptions, title), done -> {});
  }

  private static String title(Sessions.Info session) {
    return requireNonNullElse(session.title(), session.sessionId().value());
  }

  private String detail(Sessions.Info session) {
    return age(session)
        + (session.isHeadless() ? " · headless" : "")
        + (session.excerpt() == null ? "" : " · " + session.excerpt());
  }

  private String age(Sessions.Info session) {
    try {
      Instant updated =
          OffsetDateTime.parse(requireNonNullElse(session.updatedAt(), "")).toInstant();
      Duration age = Duration.between(updated, clock.instant());
      if (age.toDays() > 0) {
        return Rows.count(age.toDays(), "day") + " ago";
      } else if (age.toHours() > 0) {
        return Rows.count(age.toHours(), "hour") + " ago";
      }
      return age.toMinutes() > 0 ? age.toMinutes() + " min ago" : "just now";
    } catch (DateTimeParseException unknown) {
      return "";
    }
  }
}
