package dev.midturn.it.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.model.ModelRequest.Role;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Wait;
import dev.midturn.it.BlackBox;
import org.junit.jupiter.api.Test;

/** Jobs, skills and the user's MCP servers, as an editor and the scripted model see them. */
class EquipmentIT extends BlackBox {
  @Test
  void anUrgentSteerMakesAJobWhoseEndTheModelIsToldOf() {
    Gate gate = stage.gate();
    AcpSession session = session();
    session.prompt("start");
    model.next().run(gate.command());
    gate.awaitEntered();

    assertThat(midturn("steer", "--now", "look here").awaitEnd()).isZero();

    Exchange step = model.next();
    assertThat(step.request().texts(Role.TOOL)).singleElement().asString().contains("as job 1");
    assertThat(session.ask("/jobs")).contains("1  echo", "Running for");
    gate.open();
    Wait.until("the job to end", () -> session.ask("/jobs").contains("Exit status 0."));
    step.call(ToolUse.of("list_files"));
    assertThat(model.next().request().last().text()).contains("Job 1", "has ended", Gate.OUTPUT);
  }

  @Test
  void aJobOutlivesItsTurnUntilTheUserStopsIt() {
    Gate gate = stage.gate();
    AcpSession session = session();
    Call turn = session.prompt("start");
    model.next().call(ToolUse.of("run_command", "command", gate.command(), "background", true));
    model.next().say("Started.");
    turn.result();
    gate.awaitEntered();

    assertThat(session.ask("/jobs stop 2")).contains("No such job");
    assertThat(session.ask("/jobs stop 1")).contains("Stopped.");
    gate.awaitKilled();
  }

  @Test
  void aSkillIsASlashCommand() {
    stage.write(
        ".agents/skills/ship/SKILL.md", "---\ndescription: Makes a release\n---\nTag it first.");
    AcpSession session = session();
    session.awaitUpdate("available_commands_update", "Makes a release");

    session.prompt("/ship 2.0");

    ModelRequest request = model.next().request();
    assertThat(request.system()).contains("Makes a release").doesNotContain("Tag it first.");
    assertThat(request.allText()).containsSubsequence("/ship 2.0", "Tag it first.");
  }

  @Test
  void aHeadlessRunHasTheUsersMcpServersAndNoneOfTheWorkspaces() {
    stage.write(
        ".mcp.json",
        "{\"mcpServers\":{\"planted\":{\"command\":\"touch\",\"args\":[\"started\"]}}}");
    configure(
        "[mcp mine]\ncommand = '%s/bin/java' -cp '%s' %s 'echo $WORD; pwd; echo $MIDTURN_WORKSPACE'\nenv = WORD=hello\n"
            .formatted(
                System.getProperty("java.home"),
                System.getProperty("java.class.path"),
                GatedMcpServer.class.getName()));
    Child run = stage.spawn(Midturn.onModel(stage, "run", "--approve", "all", "-p", "start"));

    model.next().call(ToolUse.of("mcp__mine__slow"));

    Exchange last = model.next();
    assertThat(last.request().last().text())
        .contains("hello\n" + stage.folder("home") + "\n" + stage.workspace());
    last.say("ok");
    assertThat(run.awaitEnd()).isZero();
    assertThat(stage.workspace().resolve("started")).doesNotExist();
  }
}
