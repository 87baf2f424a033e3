package dev.midturn.front.remote.zcoder;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.shared.MidturnShapes;
import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.front.shared.zcoder.ZcoderEvent;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Markdown;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.SessionUpdate.ToolStatus;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders protocol 1's messages and tool events as one session's ACP updates. */
final class Updates {
  private static final String GAP = "\n\n";
  private static final int MAX_TITLE = 200;

  /** The arguments that say most about a call, where the server gives it no title. */
  private record Subject(@Nullable String command, @Nullable String path) {}

  private final Client editor;
  private final SessionId session;
  private boolean afterText;
  private @Nullable ToolCallId openRow;

  Updates(Client editor, SessionId session) {
    this.editor = editor;
    this.session = session;
  }

  /** Some editors refuse to send a slash command that has not been announced. */
  void announceCommands(Zcoder.Hello hello) {
    if (hello.isScoped()) { // Only a midturn server is scoped.
      send(MidturnShapes.commands(List.of()));
      return;
    }
    List<SessionUpdate.Command> commands = new ArrayList<>();
    if (hello.hasQueue()) {
      commands.add(
          new SessionUpdate.Command(
              "queue",
              "Act on the server's pending input",
              new SessionUpdate.CommandInput("resume")));
    }
    if (Boolean.TRUE.equals(hello.goals())) {
      commands.add(
          new SessionUpdate.Command(
              "goal",
              "Pursue a verified goal",
              new SessionUpdate.CommandInput("TEXT | status | pause | resume | clear")));
    }
    send(new SessionUpdate.Commands(commands));
  }

  void show(ZcoderEvent.Message message) {
    MessageId id = message.id() == null ? MessageId.random() : new MessageId(message.id());
    switch (message.role()) {
      case "user" ->
          send(
              new SessionUpdate.UserChunk(
                  new ContentBlock.Text(message.content()),
                  id,
                  MidturnShapes.echo(message.inputId())));
      case "assistant" -> {
        if (message.thinking() != null && !message.thinking().isEmpty()) {
          send(new SessionUpdate.ThoughtChunk(new ContentBlock.Text(message.thinking()), id));
        }
        if (!message.content().isEmpty()) {
          // A message with no id is a whole one, so a gap keeps it apart from the one before.
          say((afterText && message.id() == null ? GAP : "") + message.content(), id);
          afterText = true;
        }
      }
      case "tool" ->
          send(
              new SessionUpdate.ToolCall(
                  new ToolCallId(id.value()),
                  message.title() == null
                      ? Excerpt.firstLine(message.content(), MAX_TITLE)
                      : message.title(),
                  null,
                  null,
                  Objects.equals(message.succeeded(), 0) ? ToolStatus.FAILED : ToolStatus.COMPLETED,
                  verbatim(message.content()),
                  null,
                  null));
      default -> notice(message.content());
    }
  }

  void notice(String text) {
    say((afterText ? GAP : "") + text + GAP, MessageId.randomNotice());
  }

  void show(ZcoderEvent.ToolUse tool) {
    if (!tool.id().equals(openRow)) {
      // The arguments are as the model wrote them, and may not be JSON.
      String arguments = requireNonNullElse(tool.args(), "");
      open(
          new SessionUpdate.ToolCall(
              tool.id(),
              tool.title() == null ? title(tool.name(), arguments) : tool.title(),
              tool.name(),
              tool.kind(),
              ToolStatus.PENDING,
              null,
              null,
              Json.tryParse(arguments).orElse(null)));
    }
    if (tool.phase().equals("running")) {
      send(new SessionUpdate.ToolCallUpdate(tool.id(), null, null, ToolStatus.IN_PROGRESS, null));
    } else if (tool.phase().equals("complete")) {
      openRow = null;
      send(
          new SessionUpdate.ToolCallUpdate(
              tool.id(),
              null,
              null,
              tool.succeeded() == 1 ? ToolStatus.COMPLETED : ToolStatus.FAILED,
              verbatim(tool.diff(), tool.result())));
    }
  }

  /** The row that a question is about, showing all that would be approved. */
  SessionUpdate.ToolCallFields rowFor(ZcoderEvent.Question question) {
    String title = Excerpt.firstLine(question.command(), MAX_TITLE);
    ToolCallId row = openRow == null ? new ToolCallId("approval_" + question.id()) : openRow;
    if (openRow == null) {
      open(
          new SessionUpdate.ToolCall(row, title, null, null, ToolStatus.PENDING, null, null, null));
    }
    return new SessionUpdate.ToolCallFields(
        row,
        title,
        null,
        title.equals(question.command()) ? null : verbatim(question.command()),
        null,
        null);
  }

  /**
   * zcoder reports nothing of a call that it has killed. Failing the row withdraws its question.
   */
  void failOpenRow() {
    if (openRow != null) {
      send(new SessionUpdate.ToolCallUpdate(openRow, null, null, ToolStatus.FAILED, null));
      openRow = null;
    }
  }

  private void open(SessionUpdate.ToolCall row) {
    failOpenRow();
    openRow = row.toolCallId();
    send(row);
  }

  private void say(String text, MessageId id) {
    send(new SessionUpdate.AgentChunk(new ContentBlock.Text(text), id));
  }

  private void send(SessionUpdate update) {
    afterText = false;
    editor.sessionUpdate(new SessionUpdate.Notification(session, update));
  }

  private static String title(String name, String arguments) {
    Subject subject = Json.tryRead(arguments, Subject.class).orElse(new Subject(null, null));
    return Excerpt.firstLine(
        requireNonNullElse(subject.command(), name + " " + requireNonNullElse(subject.path(), "")),
        MAX_TITLE);
  }

  private static List<ToolCallContent> verbatim(@Nullable String... texts) {
    return Stream.of(texts)
        .filter(it -> it != null && !it.isEmpty())
        .map(it -> ToolCallContent.text(Markdown.fenced(it)))
        .toList();
  }
}
