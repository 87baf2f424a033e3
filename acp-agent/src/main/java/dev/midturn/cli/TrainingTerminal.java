package dev.midturn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.Midturn;
import dev.midturn.front.terminal.Escape;
import dev.midturn.front.terminal.TerminalClient;
import dev.midturn.front.terminal.agent.SessionChoice;
import dev.midturn.front.terminal.markdown.MarkdownStream;
import dev.midturn.front.terminal.screen.Style;
import dev.midturn.front.terminal.screen.Tty;
import dev.midturn.protocol.dialect.MidturnInput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Uses the terminal client unseen, so that what its start and its first answer need is archived.
 */
final class TrainingTerminal {
  private static final String KEYS = "/help\r\004";
  private static final String ANSWER =
      "# A\n\n- **b** *c* `d` [e](f) &amp; \\* <g>\n1. h\n\n> i\n\n```j\nk\n```\n\n|l|\n|-|\n|m|\n\nn";

  private TrainingTerminal() {}

  static void play(Midturn midturn, Path folder) throws IOException, InterruptedException {
    Streams.Pair ends = Streams.pair();
    Streams.Pair keyboard = Streams.pair();
    keyboard.client().out().write(KEYS.getBytes(UTF_8));
    try (LocalAgent agent = new LocalAgent(midturn, ends.agent().in(), ends.agent().out())) {
      TerminalCommand.inBackground(agent::listen);
      var unused =
          TerminalClient.run(
              ends.client().in(),
              ends.client().out(),
              () -> Tty.unseen(keyboard.agent().in()),
              new TerminalClient.Options(
                  new TerminalFiles(folder, List.of()),
                  List.of(),
                  null,
                  "midturn",
                  folder,
                  new SessionChoice.New(),
                  "",
                  Escape.SEND,
                  MidturnInput.Timing.HOLD,
                  Midturn.version()));
    }
    MarkdownStream markdown = new MarkdownStream(Style.PLAIN, row -> {});
    markdown.append(ANSWER);
    var unused = markdown.unfinished(80);
    TerminalLibrary.unpackOnce(folder);
    try {
      Tty.open().close();
    } catch (IOException noTerminal) {
      // JLine has loaded its native library to find that out.
    }
  }
}
