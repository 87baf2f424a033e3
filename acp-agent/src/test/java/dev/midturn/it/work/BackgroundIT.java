package dev.midturn.it.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Frame;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * A row shows success only when its command has succeeded, and someone hears how each one ended.
 */
class BackgroundIT extends BlackBox {
  private static final String[] HALF_A_FILE = {
    "{\"path\":\"big.txt\",\"content\":\"", "line\\n".repeat(200)
  };

  private final Gate gate = stage.gate();

  @Test
  void aCommandThatASteerCutInOnKeepsItsRowAndItsTurnOpenUntilItFails() {
    AcpSession session = session();
    Call turn = cutIn(session);

    gate.open();
    Exchange third = model.next();

    assertThat(third.request().last().text()).contains("Job 1", "Exit status 3");
    assertThat(turn.answered()).isFalse();
    third.say("The tests failed.");
    assertThat(turn.stopReason()).isEqualTo("end_turn");
    assertThat(statuses(session)).doesNotContain("completed").endsWith("failed");
  }

  @Test
  void aSteerReachesTheModelWhileTheTurnWaitsForACommandAndACancelStopsIt() {
    AcpSession session = session();
    Call turn = cutIn(session);

    new MidturnInbox(session).steer("S2");
    assertThat(model.next().shape()).endsWith("user:S2");
    session.cancel();

    assertThat(turn.stopReason()).isEqualTo("cancelled");
    gate.awaitKilled();
  }

  @Test
  void version2ListsAJobBesideTheIdleStateAndCancelsIt() {
    AcpSession session = stage.connect(Midturn.acp()).initializeV2().newSession();
    Frame idle = session.awaitIdle(session.awaitEcho(startJob(session)));
    Node row = idle.update().get("background").items().get(0).get("toolCallId");

    session.call("tool_call/cancel", "toolCallId", row).result();

    gate.awaitKilled();
    session.awaitUpdate("notice", "The user stopped it");
    assertThat(
            session
                .awaitIdle(session.awaitUpdate("tool_call_update", "cancelled"))
                .update()
                .get("background")
                .items())
        .isEmpty();
    assertThat(session.call("tool_call/cancel", "toolCallId", row).errorCode()).isEqualTo(-32602);
  }

  @Test
  void theRowOfAJobThatDiedWithItsAgentIsNotReplayedAsRunningOrAsASuccess() {
    AcpSession session = session();
    startJob(session).result();
    stage.crash();

    assertThat(statuses(agent().load(session.id()))).doesNotContain("completed").endsWith("failed");
  }

  @Test
  void aRowShowsACommandsOutputAndNoneOfTheNotesForTheModel() {
    AcpSession session = session();
    session.prompt("start");
    model.next().run("seq 200000; exit 1");

    assertThat(model.next().request().last().text()).contains("use job with id");
    assertThat(session.awaitUpdate("tool_call_update", "Exit status 1").line())
        .contains("200000")
        .doesNotContain("use job");
  }

  @Test
  void aFileThatIsBeingWrittenHasARowThatBecomesTheCalls() {
    AcpSession session = session();
    session.prompt("start");

    Exchange first = model.next().streamCall("write_file", HALF_A_FILE[0], HALF_A_FILE[1], "\"}");
    session.awaitUpdate("tool_call", "Writing big.txt (201 lines so far)");
    first.call();
    model.next();

    session.awaitUpdate("tool_call_update", "completed");
    assertThat(session.updates("tool_call", "tool_call_update"))
        .extracting(frame -> frame.update().get("toolCallId"))
        .containsOnly(session.updates("tool_call").get(0).update().get("toolCallId"));
    assertThat(session.updates("tool_call")).hasSize(1);
  }

  @Test
  void aFileThatASteerCutsShortIsNotWritten() {
    AcpSession session = session();
    session.prompt("start");
    model.next().streamCall("write_file", HALF_A_FILE);
    session.awaitUpdate("tool_call", "Writing big.txt");

    new MidturnInbox(session).steer("not that file", "now");

    session.awaitUpdate("tool_call_update", "Not run.");
    assertThat(model.next().shape()).endsWith("user:not that file");
    assertThat(stage.workspace().resolve("big.txt")).doesNotExist();
  }

  private Call cutIn(AcpSession session) {
    Call turn = session.prompt("start");
    model.next().run(gate.command() + "; exit 3");
    gate.awaitEntered();
    new MidturnInbox(session).steer("S1", "now");
    model.next().say("Noted.");
    session.awaitUpdate("agent_message_chunk", "Noted.");
    return turn;
  }

  private Call startJob(AcpSession session) {
    Call turn = session.prompt("start");
    model
        .next()
        .call(
            ToolUse.of("run_command", "command", "echo up; " + gate.command(), "background", true));
    model.next().say("It runs.");
    return turn;
  }

  private static List<String> statuses(AcpSession session) {
    return session.updates("tool_call", "tool_call_update").stream()
        .map(frame -> frame.update().get("status").textOr(""))
        .filter(status -> !status.isEmpty())
        .toList();
  }
}
