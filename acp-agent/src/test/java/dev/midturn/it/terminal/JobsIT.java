package dev.midturn.it.terminal;

import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.model.ToolUse;
import org.junit.jupiter.api.Test;

/** What the screen says of commands that go on, and of those that fail. */
class JobsIT extends AtTerminal {
  @Test
  void aJobIsCountedAndItsEndIsTold() {
    PseudoTerminal terminal = open("--approve", "all");
    Gate gate = stage.gate();
    startTurn(terminal)
        .call(
            ToolUse.of(
                "run_command",
                "command",
                "echo up; " + gate.command() + "; exit 3",
                "background",
                true));
    model.next().say("It runs.");
    terminal.awaitText("1 job");

    gate.open();

    terminal.awaitText("Exit status 3");
  }

  @Test
  void aFailedBuildShowsItsErrorAndNotOnlyItsAdvice() {
    PseudoTerminal terminal = open("--approve", "all");
    stage.write(
        "log",
        "[INFO] Compiling\n[ERROR] App.java:[12,5] cannot find symbol\n"
            + "[ERROR] See the help\n".repeat(12));

    startTurn(terminal).run("cat log; exit 1");

    terminal.awaitText("App.java:[12,5] cannot find symbol");
  }
}
