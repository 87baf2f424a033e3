package dev.midturn.cli;

import dev.midturn.Midturn;
import dev.midturn.concurrent.Daemons;
import dev.midturn.config.Option;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Tool;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import dev.midturn.session.SessionHost;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Runs the agent's code once before anybody waits for it, since the first run of any Java code is
 * some ten times slower than the second. It has settings, a store and a model of its own, so
 * nothing of the user's is read, started or sent.
 */
final class Rehearsal {
  /** By then a prompt that was waiting already has come, and the session's own start is over. */
  private static final Duration QUIET = Duration.ofMillis(300);

  private static final int MAX_LOOKS = 30;

  private Rehearsal() {}

  /** Plays a turn once {@code host} has a session, unless the user's own turn has come first. */
  static void whileTheUserTypes(SessionHost host, AbortSignal closing) {
    Instant started = Instant.now();
    try {
      for (int i = 0; i < MAX_LOOKS && host.openSessions().isEmpty(); i++) {
        closing.sleep(QUIET);
      }
      List<Session> sessions = host.openSessions();
      if (!sessions.isEmpty()
          && sessions.stream().noneMatch(session -> hasWorked(session, started))) {
        turn();
      }
    } catch (IOException | AbortSignal.Aborted e) {
      // The first turn will be a little slower.
    }
  }

  static void turn() throws IOException {
    Streams.Pair ends = Streams.pair();
    try (Scratch scratch = Scratch.create("midturn-rehearsal");
        InputStream in = ends.agent().in();
        OutputStream out = ends.agent().out();
        LocalAgent agent = new LocalAgent(agentIn(scratch.folder()), in, out)) {
      Daemons.start(
          "rehearsal editor", new TrainingEditor(ends.client(), scratch.folder())::prompt);
      agent.listen();
    }
  }

  private static boolean hasWorked(Session session, Instant since) {
    return session
        .findLast(Event.TurnStarted.class, any -> true)
        .filter(event -> event.at().isAfter(since))
        .isPresent();
  }

  private static Midturn agentIn(Path home) {
    return Midturn.from(
            Map.of(Option.APPROVE, "none"),
            Map.of("MIDTURN_HOME", home.toString(), "HOME", home.toString()))
        .withModel("rehearsal", Rehearsal::respond);
  }

  /** Its one command is denied. */
  private static Model.Response respond(
      Model.Request request, Model.Listener listener, AbortSignal abort) {
    listener.text("ok");
    List<Message.Call> calls =
        request.messages().stream().anyMatch(Message.Result.class::isInstance)
            ? List.of()
            : List.of(new Message.Call("a", Tool.SHELL, "{\"command\":\"true\"}", null));
    return new Model.Response(
        new Message.Assistant(List.of(), "ok", calls), Model.Finish.COMPLETE, null);
  }
}
