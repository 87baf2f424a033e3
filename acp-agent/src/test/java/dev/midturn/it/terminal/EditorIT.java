package dev.midturn.it.terminal;

import static dev.midturn.it.terminal.PseudoTerminal.ALT_UP;
import static dev.midturn.it.terminal.PseudoTerminal.CTRL_C;
import static dev.midturn.it.terminal.PseudoTerminal.CTRL_D;
import static dev.midturn.it.terminal.PseudoTerminal.CTRL_R;
import static dev.midturn.it.terminal.PseudoTerminal.CTRL_T;
import static dev.midturn.it.terminal.PseudoTerminal.CTRL_X;
import static dev.midturn.it.terminal.PseudoTerminal.ENTER;
import static dev.midturn.it.terminal.PseudoTerminal.ESCAPE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EditorIT extends AtTerminal {
  private static final String PIXEL =
      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

  @Test
  void mentionsAttachFilesToPromptsAndSteersButNoSecret() throws IOException {
    stage.write("notes.txt", "the contents");
    stage.write(".env", "KEY=hidden");
    Files.write(stage.workspace().resolve("shot.png"), Base64.getDecoder().decode(PIXEL));
    PseudoTerminal terminal = open();
    terminal.type("read @.env and @not");
    terminal.awaitText("▸ notes.txt");
    terminal.press("\t");
    terminal.awaitText("+ .env, notes.txt");
    terminal.press(ENTER);
    Exchange first = model.next();
    assertThat(first.request().allText()).contains("the contents").doesNotContain("hidden");
    terminal.awaitText("  + .env, path only\n  + notes.txt, 1 line");

    terminal.send("see @shot.png", ENTER);
    terminal.press(ALT_UP);
    terminal.awaitEditor("see @shot.png");
    terminal.press(ENTER);
    terminal.awaitEditor("");
    first.say(".");

    assertThat(model.next().request().body().toString()).containsOnlyOnce("data:image/png;base64,");
    terminal.awaitText("› see @shot.png\n  + shot.png");
  }

  @Test
  void aKillWouldLeaveNoLibraryInTheTemporaryFolder() {
    Path temporary = stage.folder("temporary");
    stage.environment().put("MIDTURN_JAVA_OPTS", "-Djava.io.tmpdir=" + temporary);
    PseudoTerminal terminal = open();
    terminal.send("start", ENTER);
    model.next().say("Seen.");
    terminal.awaitText("Seen.");

    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void earlierInputIsFoundInALaterRunUntilItsSessionIsDeleted() throws IOException {
    PseudoTerminal first = open();
    first.send("a needle of text", ENTER);
    model.next().say("Seen.");
    first.awaitText("Seen.");
    first.press(CTRL_D);
    String id = first.awaitText("--session").text().replaceFirst("(?s).*--session (\\S+).*", "$1");
    assertThat(first.awaitRestored()).isZero();
    PseudoTerminal later = open();
    later.press(CTRL_R + "needle");
    later.awaitText("▸ a needle of text");
    later.press(ENTER);
    later.awaitEditor("a needle of text");

    agent().session(id).call("session/delete").result();

    try (Stream<Path> all = Files.walk(stage.home())) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1).contains("a needle of"))
            .as("%s", file)
            .isFalse();
      }
    }
  }

  @Test
  void theUsersEditorGetsTheDraftAndTheKeysWhileTheTurnGoesOn() {
    stage
        .environment()
        .put("VISUAL", "f() { echo Editing; read more; echo \" $more\" >> \"$1\"; }; f");
    PseudoTerminal terminal = open();
    Exchange first = startTurn(terminal);
    terminal.type("draft");
    terminal.press(CTRL_X);
    terminal.awaitText("Editing");
    first.call(ToolUse.of("list_files"));
    model.next().say("Done meanwhile.");

    terminal.press("and more" + ENTER);

    terminal.awaitText("Done meanwhile.");
    terminal.awaitEditor("draft and more");
    terminal.press(CTRL_C + CTRL_D);
    assertThat(terminal.awaitRestored()).isZero();
  }

  @Test
  void thePagerShowsAllOfAnOutputAndLeavesTheTranscriptAsItWas() {
    PseudoTerminal terminal = open("--approve", "all");
    startTurn(terminal).run("seq -f 'row %g.' 100");
    model.next().say("Done.");
    assertThat(terminal.awaitText("Done.").text())
        .contains("96 more lines")
        .doesNotContain("row 1.");

    terminal.press(CTRL_T);
    terminal.awaitText("row 1.");
    terminal.press(" ");
    terminal.awaitText("row 44.");
    terminal.press(ESCAPE);

    assertThat(terminal.awaitText("Ready").text())
        .containsOnlyOnce("Done.")
        .doesNotContain("row 44.");
  }
}
