package dev.midturn.tool.process;

import dev.midturn.concurrent.Daemons;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Notifier;
import dev.midturn.port.Printable;
import dev.midturn.protocol.json.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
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
    ProcessBuilder builder =
        new ProcessBuilder("/bin/sh", "-c", command)
            .directory(folder.toFile())
            .redirectInput(new File("/dev/null"))
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectErrorStream(true);
    Map<String, String> variables = builder.environment();
    variables.clear();
    variables.putAll(environment.ofCommand());
    variables.put("MIDTURN_EVENT", Json.nameOf(notification.kind()));
    variables.put("MIDTURN_SESSION", notification.session().value());
    variables.put("MIDTURN_WORKSPACE", notification.workspace().toString());
    variables.put("MIDTURN_TITLE", Printable.of(notification.title()));
    variables.put(
        "MIDTURN_MESSAGE",
        Printable.of(Excerpt.abbreviate(notification.message(), MAX_MESSAGE_CHARS)));
    try {
      Process process = builder.start();
      if (!process.waitFor(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS)) {
        process.descendants().forEach(ProcessHandle::destroy);
        process.destroy();
        return Optional.of(
            "took more than " + TIME_LIMIT.toSeconds() + " seconds, and was stopped");
      }
      return process.exitValue() == 0
          ? Optional.empty()
          : Optional.of("exited with status " + process.exitValue());
    } catch (IOException e) {
      return Optional.of("could not be started: " + e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }
}
