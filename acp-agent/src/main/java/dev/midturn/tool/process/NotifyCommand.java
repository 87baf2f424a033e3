package dev.midturn.tool.process;

import dev.midturn.concurrent.Daemons;
import dev.midturn.io.Programs;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Notifier;
import dev.midturn.port.Printable;
import dev.midturn.protocol.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Runs the user's {@code notify} command. The facts are in variables, so no text of a model's
 * becomes part of it, and it runs outside the workspace, so no file of a model's does.
 */
public record NotifyCommand(String command, ChildEnvironment environment, Path folder)
    implements Notifier {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(30);
  private static final int MAX_MESSAGE_CHARS = 1_000;

  @Override
  public void send(Notification notification, Consumer<String> problems) {
    Daemons.start(
        "notify",
        () ->
            run(notification)
                .ifPresent(why -> problems.accept("Your notify command " + why + ".")));
  }

  private Optional<String> run(Notification notification) {
    Map<String, String> facts =
        Map.of(
            "MIDTURN_EVENT", Json.nameOf(notification.kind()),
            "MIDTURN_SESSION", notification.session().value(),
            "MIDTURN_WORKSPACE", notification.workspace().toString(),
            "MIDTURN_TITLE", Printable.of(notification.title()),
            "MIDTURN_MESSAGE",
                Printable.of(Excerpt.abbreviate(notification.message(), MAX_MESSAGE_CHARS)));
    Programs programs = new Programs(folder, environment.ofCommand(), List.of()).with(facts);
    List<String> line = List.of("/bin/sh", "-c", command);
    try {
      int status = programs.run(line, new byte[0], 0, TIME_LIMIT, new AbortSignal()).status();
      return status == 0 ? Optional.empty() : Optional.of("exited with status " + status);
    } catch (Programs.TimedOut e) {
      return Optional.of("took more than " + TIME_LIMIT.toSeconds() + " seconds, and was stopped");
    } catch (IOException e) {
      return Optional.of("could not be started: " + e.getMessage());
    }
  }
}
