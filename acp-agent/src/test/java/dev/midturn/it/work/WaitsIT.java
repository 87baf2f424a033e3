package dev.midturn.it.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.harness.Question;
import dev.midturn.conformance.inbox.Fate;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import dev.midturn.it.BlackBox;
import dev.midturn.it.Java;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A steer sent during each kind of wait lands once, at the documented point. */
class WaitsIT extends BlackBox {
  @Test
  void duringAPermissionDialogItFollowsTheApprovedCallsResult() {
    AcpSession session = session();
    session.client().holdQuestions();
    Call turn = session.prompt("start");
    model.next().call(ToolUse.of("write_file", "path", "a", "content", "written"));
    Question question = session.client().nextQuestion();

    new MidturnInbox(session).steer("S1");
    assertThat(stage.read("a")).isEmpty();
    question.allow();

    finishWith(turn, "user:start", "assistant", "tool", "user:S1");
    assertThat(stage.read("a")).isEqualTo("written");
  }

  @Test
  void duringARetryWaitItFollowsTheRetriedStep() {
    AcpSession session = session();
    Call turn = session.prompt("start");
    Exchange first = model.next();
    long throttled = System.nanoTime();
    first.throttle(Duration.ofSeconds(1));

    new MidturnInbox(session).steer("S1");

    Exchange retried = model.next();
    assertThat(Duration.ofNanos(retried.arrivedNanos() - throttled))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    assertThat(retried.shape()).containsExactly("user:start");
    retried.say("ok");
    finishWith(turn, "user:start", "assistant", "user:S1");
  }

  @Test
  void aRetryWaitCanBeCancelled() {
    AcpSession session = session();
    Call turn = session.prompt("start");
    model.next().throttle(Duration.ofSeconds(50));
    MidturnInbox inbox = new MidturnInbox(session);
    inbox.steer("S1");

    session.cancel();

    assertThat(turn.stopReason()).isEqualTo("cancelled");
    assertThat(inbox.pending()).containsExactly("S1");
  }

  @Test
  void duringAnMcpCallItFollowsTheCallsResult() {
    Gate gate = stage.gate();
    List<Node> servers =
        List.of(
            mcp("gated", Java.command(GatedMcpServer.class, gate.command())),
            mcp("dead", List.of("/bin/sh", "-c", "exit 3")));
    AcpSession session = agent().newSession("mcpServers", servers);
    session.client().holdQuestions();
    // On a loaded machine the first turn may go on without a server that is still starting.
    model.script(request -> request.last().text().equals("ready?"), exchange -> exchange.say("ok"));
    Wait.until(
        "the server's tool",
        () -> {
          session.ask("ready?");
          return model.lastRequest().tools().containsKey("mcp__gated__slow");
        });
    List<String> expected = new ArrayList<>(model.lastRequest().shape());
    expected.addAll(List.of("assistant", "user:start", "assistant", "tool", "user:S1"));
    Call turn = session.prompt("start");
    model.next().call(ToolUse.of("mcp__gated__slow"));
    session.client().nextQuestion().allow();
    gate.awaitEntered();

    new MidturnInbox(session).steer("S1");
    gate.open();

    finishWith(turn, expected.toArray(String[]::new));
    assertThat(model.lastRequest().allText()).contains(Gate.OUTPUT);
    assertThat(session.said()).as("the report of the dead server").contains("dead");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void duringCompactionItFollowsTheSummaryAndAnOlderSteerIsNotNew(boolean afterOverflow) {
    AcpSession session = session("--context-window", "10000");
    MidturnInbox inbox = new MidturnInbox(session);
    Call turn = session.prompt("start");
    Exchange first = model.next();
    inbox.steer("older steer");
    first.say("ok");
    model.next().usage(afterOverflow ? 100 : 9_500, 10).run("true");
    if (afterOverflow) {
      model.next().fail(400, "This model's maximum context length is 10000 tokens");
    }

    Exchange compaction = model.next();
    assertThat(compaction.request().tools()).isEmpty();
    Input newer = inbox.steer("newer steer");
    assertThat(inbox.status(newer)).isEqualTo(Fate.ACCEPTED);
    compaction.say("the summary");

    Exchange next = model.next();
    assertThat(next.request().allText())
        .contains("older steer")
        .containsSubsequence("the summary", "newer steer")
        .containsOnlyOnce("newer steer");
    assertThat(next.request().delivered("older steer", "newer steer"))
        .containsExactly("newer steer");
    next.say("done");
    assertThat(turn.stopReason()).isEqualTo("end_turn");
    stage.crash();
    assertThat(agent().load(session.id()).echoes())
        .containsExactly("start", "older steer", "newer steer");
  }

  private void finishWith(Call turn, String... shape) {
    Exchange last = model.next();
    assertThat(last.shape()).containsExactly(shape);
    last.say("done");
    assertThat(turn.stopReason()).isEqualTo("end_turn");
  }

  private static Node mcp(String name, List<String> command) {
    return Node.object(
        "name",
        name,
        "command",
        command.get(0),
        "args",
        command.subList(1, command.size()),
        "env",
        List.of());
  }
}
