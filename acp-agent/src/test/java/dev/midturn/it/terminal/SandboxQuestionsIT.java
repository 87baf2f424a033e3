package dev.midturn.it.terminal;

import static dev.midturn.it.terminal.PseudoTerminal.ENTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.midturn.tool.sandbox.SandboxFixture;
import org.junit.jupiter.api.Test;

/** The sandbox asks before a command starts and after it has run, in that command's row. */
class SandboxQuestionsIT extends AtTerminal {
  @Test
  void eachQuestionIsShownAsItselfAndTheRowStaysTheCommands() {
    assumeTrue(SandboxFixture.isInstalled("bwrap"));
    stage.write(".env", "from the settings\n");
    PseudoTerminal terminal = open("--approve", "auto");
    startTurn(terminal).run("cat .env | tee mise.toml");

    for (String question :
        new String[] {
          "Let commands read local settings: .env", "Keep a command's change to mise.toml"
        }) {
      terminal.awaitText("Allow? " + question);
      terminal.awaitText("▸ 1 Allow");
      terminal.press(ENTER);
    }
    model.next().say("All done");

    assertThat(terminal.awaitText("All done").text()).contains("$ cat .env | tee mise.toml");
    assertThat(stage.read("mise.toml")).isEqualTo("from the settings\n");
  }
}
