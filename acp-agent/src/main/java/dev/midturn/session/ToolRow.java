package dev.midturn.session;

import dev.midturn.history.Entry;
import dev.midturn.inbox.Input;
import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Json;

/** A tool call or a {@code !} command as the user sees it. {@code arguments} is a JSON object. */
public record ToolRow(ToolCallId id, String name, String arguments, Tool.Preview preview) {
  private record ShellArguments(String command) {}

  /** The row of a call that has not got as far as a preview. */
  static ToolRow bare(ToolCallId id, Message.Call call) {
    return new ToolRow(
        id, call.name(), call.arguments(), Tool.Preview.titled(call.name(), ToolKind.OTHER));
  }

  /** The call that runs what the user typed as {@code !command}. */
  static Message.Call shellCall(String typed) {
    return new Message.Call(
        "", Tool.SHELL, Json.write(new ShellArguments(typed.substring(1))), null);
  }

  /** A command that is parked and resumed gets a second row, hence the revision. */
  static ToolCallId shellId(Input command) {
    return new ToolCallId("shell_" + command.ordinal() + "_" + command.revision());
  }

  ToolRow showing(Tool.Preview shown) {
    return new ToolRow(id, name, arguments, shown);
  }

  Entry.Result ending(Entry.Status status, String text) {
    return new Entry.Result(id, preview, status, text, null, null);
  }
}
