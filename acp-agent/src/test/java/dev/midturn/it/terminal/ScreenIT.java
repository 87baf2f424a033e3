package dev.midturn.it.terminal;

import static dev.midturn.it.terminal.PseudoTerminal.BACKSPACE;
import static dev.midturn.it.terminal.PseudoTerminal.CTRL_D;
import static dev.midturn.it.terminal.PseudoTerminal.ENTER;
import static dev.midturn.it.terminal.PseudoTerminal.LEFT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.model.Exchange;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScreenIT extends AtTerminal {
  @Test
  void escapeSequencesAreShownAsTextAndNoColorIsObeyed() {
    stage.environment().put("NO_COLOR", "1");
    PseudoTerminal terminal = open("--approve", "all");
    startTurn(terminal).stream(" \033]0;title\007 \033[31mmodel").run("printf '\\033[2Jtool'");
    model.next().say("Done.");

    assertThat(terminal.awaitText("Done.").text())
        .contains("\\x1b]0;title\\x07 \\x1b[31mmodel", "  tool");
    assertThat(terminal.written())
        .doesNotContain("\033]0;", "\033[2J")
        .doesNotContainPattern("\033\\[([0-9]+;)*3[0-8][;m]");
  }

  @Test
  void wideCharactersTakeTwoColumnsAndTheEditorFollowsAResize() {
    PseudoTerminal terminal = open();
    terminal.type("日本語".repeat(10));
    terminal.press(LEFT + BACKSPACE);
    terminal.await(
        "the cursor before the last character",
        view -> view.cursorColumn() == 2 + 2 * 28 && view.editor().endsWith("語日語"));

    terminal.press("\005"); // Ctrl+E
    terminal.await("the cursor at the end", view -> view.cursorColumn() == 2 + 2 * 29);
    terminal.resize(40, 12);
    PseudoTerminal.View narrow =
        terminal.awaitEditor("日本語".repeat(6) + "\n" + "日本語".repeat(3) + "日語");
    assertThat(narrow.cursorColumn()).isEqualTo(2 + 2 * 11);
    assertThat(narrow.text()).containsOnlyOnce("Ready");
    terminal.press(ENTER);
    assertThat(model.next().shape()).containsExactly("user:" + "日本語".repeat(9) + "日語");
  }

  @Test
  void aLongAnswerScrollsWithEveryWordOnceOnASmallScreen() {
    PseudoTerminal terminal = open();
    terminal.resize(40, 12);
    Exchange first = startTurn(terminal);
    terminal.type("draft");
    List<String> words = IntStream.range(0, 300).mapToObj(i -> "w" + i).toList();
    words.forEach(word -> first.stream(" " + word));
    terminal.awaitText("w299");
    first.say(".");

    PseudoTerminal.View end = terminal.awaitText("Ready");
    assertThat(Pattern.compile("w\\d+").matcher(end.text()).results().map(word -> word.group()))
        .containsSequence(words)
        .hasSizeLessThan(words.size() + 2);
    assertThat(end.text()).containsOnlyOnce("draft").doesNotContain("Working");
  }

  @Test
  void quittingMidTurnParksAndTheSessionCanBeReopened() {
    PseudoTerminal terminal = open();
    startTurn(terminal);
    terminal.send("unheard", ENTER);
    terminal.awaitText("↳ steer: unheard");
    terminal.press(CTRL_D);
    assertThat(terminal.awaitRestored()).isZero();
    String id =
        terminal
            .awaitText("1 input still queued")
            .text()
            .replaceFirst("(?s).*--session (\\S+).*", "$1");

    PseudoTerminal unused = open();
    unused.press(CTRL_D);
    assertThat(unused.awaitRestored()).isZero();
    PseudoTerminal continued = open("--continue");
    assertThat(continued.awaitText("Ready").lines())
        .containsSubsequence("› start", "Thinking it over", "↳ parked: unheard · on /queue resume");
    continued.type("/exit");
    continued.press(ENTER);
    assertThat(continued.awaitRestored()).isZero();

    PseudoTerminal named = open("--session", id);
    named.send("/queue resume", ENTER);
    assertThat(model.next().shape()).containsExactly("user:start", "assistant", "user:unheard");
  }

  @ParameterizedTest
  @CsvSource({"TERM, 143", "HUP, 129"})
  void aSignalRestoresTheTerminalEndsTheCommandAndLeavesTheDraft(String signal, int exitCode) {
    PseudoTerminal terminal = open("--approve", "all");
    Gate tool = stage.gate();
    startTurn(terminal).run(tool.command());
    tool.awaitEntered();
    terminal.type("precious");
    terminal.signal(signal);

    assertThat(terminal.awaitRestored()).isEqualTo(exitCode);
    terminal.awaitText("Not sent:\nprecious");
    tool.awaitKilled();
  }

  @Test
  void aFailureToStartIsToldOnARestoredTerminal() {
    PseudoTerminal terminal = spawn(Midturn.command());
    assertThat(terminal.awaitRestored()).isOne();
    assertThat(terminal.awaitText("midturn --model demo").text()).contains("midturn setup");
  }

  @Test
  void theScriptedDemoModelCanBeSteeredWithNoSetUp() {
    PseudoTerminal terminal = spawn(Midturn.command("--model", "demo"));
    terminal.awaitText("demo (scripted)");
    terminal.send("look", ENTER);
    terminal.awaitText("You asked for"); // Any sooner, and the steer could join the first request.
    terminal.send("left", ENTER);
    terminal.awaitText("you said \"left\"");
  }

  @Test
  void withoutATerminalItNamesTheCommandForScripts() {
    Child piped = midturn("--model", "demo");
    assertThat(piped.awaitExit()).isOne();
    assertThat(piped.errors()).contains("midturn run -p");
    assertThat(piped.output()).isEmpty();
  }

  @Test
  void anOptionBeforeASubcommandIsRefusedAndNotSwallowed() {
    Child misplaced = midturn("--approve", "none", "run", "-p", "x", "--model", "demo");
    assertThat(misplaced.awaitExit()).isEqualTo(2);
    assertThat(misplaced.errors()).contains("Options go after the command: midturn run --approve");
  }
}
