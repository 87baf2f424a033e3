package dev.midturn.front.terminal.command;

import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.transcript.TranscriptView;
import dev.midturn.protocol.acp.SessionUpdate;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;

/** {@code /help}: the keys and the commands. */
public record HelpCommand(CommandCatalog catalog, TranscriptView transcript, IntSupplier width) {
  private static final int NAME_COLUMNS = 18;
  private static final String KEYS =
      """
      Enter|Send. During a turn it steers: the queue shows when it will land
      Enter again|Have the model read the steer now; a running command becomes a job
      Ctrl+G|Queue a follow-up, for when the task is done
      Alt+Enter, Ctrl+J|Start a new line
      Esc|Stop the current step and send what is queued; your draft stays
      Ctrl+Q|Edit, move, re-time or drop what is queued
      Alt+Up|Take the queued text back into the editor
      Ctrl+O|Switch between a permission question and the editor
      Ctrl+R|Search earlier input
      Ctrl+X|Edit the draft in $EDITOR
      Ctrl+V|Attach the image in the clipboard
      Ctrl+T|Show the whole output of tool calls
      Ctrl+C|Stop the turn, then clear the draft, then quit
      @FILE|Attach a file or an image
      !COMMAND|Run a shell command and add its output to the conversation
      """;

  public LocalCommand command() {
    return new LocalCommand("help", null, "Show the keys and the commands", none -> show());
  }

  private void show() {
    transcript.add(
        KEYS.lines()
            .map(line -> line.split("\\|", 2))
            .flatMap(key -> entry(key[0], key[1]))
            .toList());
    transcript.add(catalog.all().stream().flatMap(this::entry).toList());
  }

  private Stream<AttributedString> entry(SessionUpdate.Command command) {
    String usage =
        "/" + command.name() + (command.input() == null ? "" : " " + command.input().hint());
    return entry(usage, command.description());
  }

  private Stream<AttributedString> entry(String name, String description) {
    int column = Math.min(NAME_COLUMNS, width.getAsInt() / 3);
    boolean fits = name.length() < column;
    AttributedString margin = Style.ACCENT.of(String.format("%-" + column + "s", fits ? name : ""));
    return Stream.concat(
        fits ? Stream.empty() : Rows.wrap(Style.ACCENT.of(name), width.getAsInt()).stream(),
        Rows.wrap(margin, Style.PLAIN.of(description), width.getAsInt()).stream());
  }
}
