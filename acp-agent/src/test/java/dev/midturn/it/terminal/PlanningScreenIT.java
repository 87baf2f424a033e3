package dev.midturn.it.terminal;

import static dev.midturn.it.terminal.PseudoTerminal.ENTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanningScreenIT extends AtTerminal {
  @Test
  void theUserChoosesAndThenAcceptsThePlan() {
    PseudoTerminal terminal = open("--approve", "plan");
    startTurn(terminal)
        .call(
            ToolUse.of(
                "ask_user", "question", "Which store?", "choices", List.of("SQLite", "Files")));

    assertThat(terminal.awaitText("▸ 1 SQLite").text())
        .contains("? Which store?", "3 None of these")
        .doesNotContain("Allow?");
    terminal.press("2");
    terminal.awaitText("▸ 2 Files");
    terminal.press(ENTER);
    Exchange step = model.next();
    assertThat(step.request().last().text()).isEqualTo("The user answered: Files");

    terminal.awaitText("✓ Which store?\n  Files");
    step.call(ToolUse.of("propose_plan", "plan", "1. Write the files"));
    assertThat(terminal.awaitText("▸ 1 Carry it out").text())
        .contains("1. Write the files", "2 Keep planning");
    terminal.press(ENTER);
    model.next().say("All done");
    assertThat(terminal.awaitText("All done").text()).doesNotContain("approve plan");
  }
}
