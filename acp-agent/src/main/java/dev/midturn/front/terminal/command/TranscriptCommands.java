package dev.midturn.front.terminal.command;

import dev.midturn.concurrent.Daemons;
import dev.midturn.front.shared.ExportFile;
import dev.midturn.front.terminal.agent.AwaitedAnswers;
import dev.midturn.front.terminal.agent.TurnTracker;
import dev.midturn.front.terminal.editor.Clipboard;
import dev.midturn.front.terminal.editor.LocalFiles;
import dev.midturn.front.terminal.editor.NotSent;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.transcript.TranscriptView;
import dev.midturn.protocol.acp.AgentExtras;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.function.Consumer;

/** {@code /rename}, {@code /copy} and {@code /export}. */
public record TranscriptCommands(
    AgentClient client,
    AwaitedAnswers answers,
    TurnTracker turn,
    TranscriptView transcript,
    LocalFiles files,
    Clipboard clipboard,
    Consumer<String> terminalsClipboard) {
  public List<LocalCommand> commands() {
    return List.of(
        new LocalCommand("rename", "TITLE", "Name this session", this::rename),
        new LocalCommand("copy", null, "Copy the last answer", none -> copy()),
        new LocalCommand(
            "export",
            "[FILE]",
            "Save the conversation as Markdown, or as a page in a .html file",
            this::export));
  }

  private void rename(String title) throws NotSent {
    if (title.isBlank()) {
      throw new NotSent("/rename takes the new title.");
    }
    answers.await(
        client.extension(AgentExtras.class).setTitle(new Sessions.Rename(session(), title)),
        stored -> transcript.notice(Style.FAINT, "Title: " + stored.title()));
  }

  private void copy() throws NotSent {
    String answer = transcript.lastAnswer();
    if (answer.isEmpty()) {
      throw new NotSent("there is no answer to copy yet.");
    }
    terminalsClipboard.accept(answer);
    String lines = Rows.count(answer.lines().count(), "line");
    answers.await(
        Daemons.call("clipboard", () -> clipboard.copy(answer)),
        copied ->
            transcript.notice(
                Style.FAINT,
                copied
                    ? "Copied " + lines + " to the clipboard."
                    : "Sent " + lines + " to the terminal's clipboard."));
  }

  private void export(String name) throws NotSent {
    SessionId session = session();
    if (!client.serves("session/export")) {
      throw new NotSent("this server cannot export a session.");
    }
    ExportFile file = fileOf(name, session);
    answers.await(
        client
            .extension(MidturnInput.class)
            .export(new MidturnInput.Export(session, file.format())),
        document -> save(file, document.text()));
  }

  private SessionId session() throws NotSent {
    if (!turn.isOpen()) {
      throw new NotSent("the session is not open yet.");
    }
    return turn.session();
  }

  private ExportFile fileOf(String name, SessionId session) throws NotSent {
    try {
      return ExportFile.in(files.folder(), name, session);
    } catch (InvalidPathException e) {
      throw new NotSent("that cannot be a file's name: " + e.getReason() + ".");
    }
  }

  private void save(ExportFile file, String text) {
    try {
      file.save(text);
      transcript.notice(Style.FAINT, "Saved " + file.path());
    } catch (IOException e) {
      transcript.notice(Style.BAD, AwaitedAnswers.describe(e));
    }
  }
}
