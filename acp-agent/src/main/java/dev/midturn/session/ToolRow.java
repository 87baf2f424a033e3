package dev.midturn.session;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Input;
import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Json;
import java.util.stream.Stream;

/** A tool call or a {@code !} command as the user sees it. {@code arguments} is a JSON object. */
public record ToolRow(ToolCallId id, String name, String arguments, Tool.Preview preview) {
  private record ShellArguments(String command) {}

  /** The row of a call that has not got as far as a preview. */
  public static ToolRow bare(ToolCallId id, Message.Call call) {
    return new ToolRow(
        id, call.name(), call.arguments(), Tool.Preview.titled(call.name(), ToolKind.OTHER));
  }

  /** The call that runs what the user typed as {@code !command}. */
  public static Message.Call shellCall(String typed) {
    return new Message.Call(
        "", Tool.SHELL, Json.write(new ShellArguments(typed.substring(1))), null);
  }

  /** A command that is parked and resumed gets a second row, hence the revision. */
  public static ToolCallId shellId(Input command) {
    return new ToolCallId("shell_" + command.ordinal() + "_" + command.revision());
  }

  public ToolRow showing(Tool.Preview shown) {
    return new ToolRow(id, name, arguments, shown);
  }

  public Entry.Result ending(Entry.Status status, String text) {
    return new Entry.Result(id, preview, status, text, null, null);
  }

  /** The event that reports {@code result}. */
  public static Event.ToolFinished finished(String name, String arguments, Entry.Result result) {
    return new Event.ToolFinished(
        new ToolRow(result.rowId(), name, arguments, result.preview()),
        result.status(),
        result.text(),
        result.shown(),
        result.job());
  }

  /** The changes to files that it shows. */
  public Stream<ToolCallContent.Diff> diffs() {
    return preview.content().stream()
        .filter(ToolCallContent.Diff.class::isInstance)
        .map(ToolCallContent.Diff.class::cast);
  }

  /** About how many characters it keeps in memory. */
  public long size() {
    return arguments.length()
        + diffs()
            .mapToLong(it -> requireNonNullElse(it.oldText(), "").length() + it.newText().length())
            .sum();
  }
}
