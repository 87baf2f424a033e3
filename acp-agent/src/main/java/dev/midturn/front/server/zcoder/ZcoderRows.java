package dev.midturn.front.server.zcoder;

import static java.util.stream.Collectors.joining;

import dev.midturn.front.shared.UnifiedDiff;
import dev.midturn.front.shared.zcoder.ZcoderEvent;
import dev.midturn.history.Entry;
import dev.midturn.inbox.EndReason;
import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.json.Json;
import dev.midturn.session.Event;
import dev.midturn.session.ToolRow;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How messages, tool calls and endings look in protocol 1. */
final class ZcoderRows {
  private record Shell(String command) {}

  private ZcoderRows() {}

  static ZcoderEvent.Message plain(long seq, String role, String content) {
    return new ZcoderEvent.Message(
        seq, role, content, "", null, null, null, null, null, null, null);
  }

  static ZcoderEvent.Message user(long seq, Event.UserMessage message) {
    return new ZcoderEvent.Message(
        seq,
        "user",
        ContentBlock.display(message.content()),
        "",
        null,
        null,
        null,
        message.messageId().value(),
        message.inputId(),
        null,
        null);
  }

  static ZcoderEvent.Message assistant(long seq, MessageId id, String text, String thinking) {
    return new ZcoderEvent.Message(
        seq, "assistant", text, thinking, null, null, null, id.value(), null, null, null);
  }

  /** A piece of a response, of the same kind as {@code delta}. */
  static ZcoderEvent.Message piece(long seq, Event.Delta delta, String text) {
    return delta instanceof Event.ThoughtDelta
        ? assistant(seq, delta.messageId(), "", text)
        : assistant(seq, delta.messageId(), text, "");
  }

  /** The whole message that an event stands for, in a transcript or in a plain turn. */
  static Optional<ZcoderEvent.Message> whole(long seq, Event.Body body) {
    if (body instanceof Event.UserMessage message) {
      return Optional.of(user(seq, message));
    } else if (body instanceof Event.ResponseSaved saved) {
      String text = saved.message().text();
      String thinking =
          saved.message().thoughts().stream().map(Message.Thought::text).collect(joining());
      return text.isEmpty() && thinking.isEmpty()
          ? Optional.empty()
          : Optional.of(assistant(seq, saved.messageId(), text, thinking));
    } else if (body instanceof Event.ToolFinished finished) {
      String title = finished.row().preview().title();
      return Optional.of(
          new ZcoderEvent.Message(
              seq,
              "tool",
              title + "\n" + finished.output(),
              "",
              null,
              null,
              null,
              finished.row().id().value(),
              null,
              title,
              succeeded(finished)));
    } else if (body instanceof Event.TurnEnded ended) {
      return ended
          .outcome()
          .description()
          .map(text -> plain(seq, ended.outcome().error() == null ? "system" : "error", text));
    }
    return Optional.empty();
  }

  /** {@code message} with the fields that a transcript's rows have besides. */
  static ZcoderEvent.Message stored(ZcoderEvent.Message message, Instant at) {
    String time =
        DateTimeFormatter.ofPattern("HH:mm", Locale.ROOT).format(at.atZone(ZoneId.systemDefault()));
    return new ZcoderEvent.Message(
        message.seq(),
        message.role(),
        message.content(),
        message.thinking(),
        time,
        0,
        "",
        message.id(),
        message.inputId(),
        message.title(),
        message.succeeded());
  }

  static ZcoderEvent.ToolUse tool(
      long seq, String phase, ToolRow row, Event.@Nullable ToolFinished finished) {
    int succeeded = finished == null ? 0 : succeeded(finished);
    return new ZcoderEvent.ToolUse(
        seq,
        phase,
        row.id(),
        row.name(),
        row.arguments(),
        finished == null ? "" : finished.output(),
        succeeded,
        succeeded == 1 ? diff(row) : "",
        row.preview().title(),
        row.preview().kind());
  }

  /** Its text shows all that would be approved: the command, the diff, or the arguments. */
  static ZcoderEvent.Question question(long seq, String id, Event.PermissionAsked asked) {
    ToolRow row = asked.row();
    if (row.name().equals(Tool.SHELL)) {
      return new ZcoderEvent.Question(
          seq, id, "command", Json.read(row.arguments(), Shell.class).command(), asked.scope());
    }
    String diff = diff(row);
    return new ZcoderEvent.Question(
        seq,
        id,
        "external",
        row.preview().title() + "\n" + (diff.isEmpty() ? row.arguments() : diff),
        asked.scope());
  }

  static ZcoderEvent.Complete complete(long seq, EndReason reason) {
    int exitCode =
        reason.isCancellation()
            ? ZcoderEvent.Complete.STOPPED
            : reason == EndReason.COMPLETED ? ZcoderEvent.Complete.OK : ZcoderEvent.Complete.FAILED;
    return new ZcoderEvent.Complete(seq, exitCode, Json.nameOf(reason));
  }

  private static int succeeded(Event.ToolFinished finished) {
    return finished.status() == Entry.Status.SUCCEEDED ? 1 : 0;
  }

  private static String diff(ToolRow row) {
    return row.diffs()
        .flatMap(it -> UnifiedDiff.of(it, UnifiedDiff.CONTEXT).stream())
        .collect(joining("\n"));
  }
}
