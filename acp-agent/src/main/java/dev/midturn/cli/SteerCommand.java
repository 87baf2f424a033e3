package dev.midturn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.shared.MidturnShapes;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Refusal;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Timing;
import dev.midturn.port.Printable;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import java.io.Console;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "steer", description = "Send a message to a running turn, from outside its editor.")
final class SteerCommand implements Callable<Integer> {
  private static final int MAX_BYTES = 1024 * 1024;
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  @Option(names = "--follow-up", description = "Deliver it when the current task has ended.")
  private boolean followUp;

  @Option(
      names = "--now",
      description = "Have the model read it at once. A running command goes on as a job.")
  private boolean now;

  @Option(names = "--shell", description = "Run it as a shell command, like !TEXT.")
  private boolean shell;

  @Option(
      names = "--session",
      paramLabel = "ID",
      description = "The session or child agent (default: the session running in this folder).")
  private @Nullable String session;

  @Option(
      names = "--id",
      paramLabel = "ID",
      description = "The input's id. With it, sending again is a safe retry.")
  private @Nullable String id;

  @Option(names = "--wait", description = "Return when it is consumed or handed back.")
  private boolean wait;

  @Option(names = "--json", description = "Print the receipt as JSON.")
  private boolean json;

  @Parameters(
      arity = "0..*",
      paramLabel = "TEXT",
      description = "The message, or - to read it from stdin. Without it, you are asked.")
  private List<String> words = List.of();

  @Override
  public Integer call() throws IOException {
    if (now && (followUp || shell)) {
      return Stderr.fail(
          "--now is for a steer, so it goes with neither --follow-up nor --shell",
          CommandLine.ExitCode.USAGE);
    }
    String text = text();
    try (StoredSessions sessions = new StoredSessions()) {
      InputId inputId = id == null ? InputId.random() : new InputId(id);
      Inbox inbox;
      Input input;
      try {
        inbox = sessions.inbox(target(sessions, inputId));
        input =
            inbox.submit(
                new Submission(
                    inputId,
                    null,
                    followUp ? Mode.FOLLOW_UP : Mode.STEER,
                    ContentBlock.text(shell && !text.startsWith("!") ? "!" + text : text),
                    shell ? Submission.Reading.TYPED : Submission.Reading.LITERAL,
                    now ? Timing.NOW : null));
      } catch (Refusal refusal) {
        return handBack(refusal.getMessage() + "\nNot sent:", text);
      }
      return report(wait ? awaitFate(inbox, inputId) : input, text);
    }
  }

  /** What a child has not read by its end goes to its parent, and is followed there (C4). */
  private static Input awaitFate(Inbox inbox, InputId id) {
    while (inbox.isOnItsWay(id)) {
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
    }
    Input input = inbox.find(id).orElseThrow();
    return input.stage() == Input.Stage.FORWARDED
            && inbox.parent().flatMap(it -> it.find(id)).isPresent()
        ? awaitFate(inbox.parent().orElseThrow(), id)
        : input;
  }

  private SessionId target(StoredSessions sessions, InputId inputId) throws IOException {
    if (session != null) {
      return new SessionId(session);
    }
    Optional<SessionId> retried = id == null ? Optional.empty() : sessions.holderOf(inputId);
    return retried.isPresent()
        ? retried.get()
        : sessions
            .runningHere()
            .orElseThrow(
                () -> new Refusal(Refusal.Reason.TURN_CLOSED, "No turn is running in this folder"));
  }

  private int report(Input input, String text) {
    if (json) {
      System.out.println(Json.write(MidturnShapes.receipt(input)));
    }
    if (input.state() == Input.State.DISCARDED && input.stage() != Input.Stage.FORWARDED) {
      return handBack(input.id() + " was discarded (" + input.discardReason() + "):", text);
    } else if (input.isParked()) {
      return handBack(
          input.id()
              + " is parked, because its turn stopped first. /queue resume in the session delivers it:",
          text);
    } else if (wait && input.state() == Input.State.ACCEPTED) {
      return handBack(
          input.id() + " was started, and then its agent stopped. It will not run again:", text);
    } else if (!json) {
      System.out.println(
          requireNonNullElse(input.discardReason(), Json.nameOf(input.state()))
              + " "
              + input.id()
              + " ("
              + Json.nameOf(input.mode())
              + ")");
    }
    return 0;
  }

  /**
   * Prints the text that was not delivered, since the prompt that it was typed into may be gone.
   */
  private int handBack(String why, String text) {
    int exitCode = Stderr.fail(why, 1);
    (json ? System.err : System.out).println(Printable.of(text));
    return exitCode;
  }

  private String text() throws IOException {
    if (words.equals(List.of("-"))) {
      byte[] piped = System.in.readNBytes(MAX_BYTES + 1);
      if (piped.length > MAX_BYTES) {
        throw Refusal.invalid("The text on stdin is over the limit of 1 MiB");
      }
      try {
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(piped)).toString();
      } catch (CharacterCodingException e) {
        throw new Refusal(Refusal.Reason.INVALID, "The text on stdin is not UTF-8", e);
      }
    } else if (!words.isEmpty()) {
      return String.join(" ", words);
    }
    @SuppressWarnings("SystemConsoleNull") // It is null on Java 17 and 25 without a terminal.
    Console console = System.console();
    if (console == null) {
      throw Refusal.invalid("Give the text as an argument, or - to read it from stdin");
    }
    return requireNonNullElse(
        console.readLine(shell ? "command: " : followUp ? "follow-up: " : "steer: "), "");
  }
}
