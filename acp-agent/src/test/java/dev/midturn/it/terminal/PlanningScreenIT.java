package dev.midturn.it.terminal;

import static dev.midturn.it.terminal.PseudoTerminal.ENTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.network.Served;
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
    step.call(ToolUse.of("propose_plan", "plan", "1. Write the **files**"));
    assertThat(terminal.awaitText("▸ 1 Carry it out").text())
        .contains("1. Write the files", "2 Keep planning")
        .doesNotContain("Allow?");
    terminal.press(ENTER);
    model.next().say("All done");
    assertThat(terminal.awaitText("All done").text()).doesNotContain("approve plan");
  }

  @Test
  void aRemoteUserChoosesTooButNotOverZcodersProtocol() {
    ToolUse ask =
        ToolUse.of("ask_user", "question", "Which store?", "choices", List.of("SQLite", "Files"));
    String server = "127.0.0.1:" + new Served(stage).port;
    PseudoTerminal terminal = connect("ws://" + server, "the first prompt");
    model.next().call(ask);
    terminal.awaitText("▸ 1 SQLite");
    terminal.press(ENTER);
    assertThat(model.next().request().last().text()).isEqualTo("The user answered: SQLite");

    connect("http://" + server, "--zcoder", "another prompt");
    model.next().call(ask);
    assertThat(model.next().request().last().text()).contains("Ask in your reply");
  }
}
