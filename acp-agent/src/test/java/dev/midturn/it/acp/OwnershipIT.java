package dev.midturn.it.acp;

import static dev.midturn.it.Errors.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Frame;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.inbox.SteeringInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sessions side by side, and passing from one process to the next. */
class OwnershipIT extends BlackBox {
  @Test
  void sessionsOfOneProcessRunSideBySide() {
    AcpClient client = agent();
    AcpSession left = client.newSession();
    AcpSession right = client.newSession();
    Call leftTurn = left.prompt("left");
    model.next();
    Call rightTurn = right.prompt("right");
    Exchange first = model.next();
    Input parked = new MidturnInbox(left).steer("for left");
    MidturnInbox rightInbox = new MidturnInbox(right);
    rightInbox.submit(
        new Input(parked.id(), parked.mode(), "for right", rightInbox.target().orElseThrow()));

    left.cancel();
    assertThat(leftTurn.stopReason()).isEqualTo("cancelled");
    first.say("ok");
    Exchange second = model.next();
    assertThat(second.shape()).containsExactly("user:right", "assistant", "user:for right");
    second.say("done");
    assertThat(rightTurn.stopReason()).isEqualTo("end_turn");
    assertThat(left.echoes()).isEmpty();
    assertThat(new MidturnInbox(left).pending()).containsExactly("for left");
  }

  @Test
  void aSessionHasOneOwnerWhoseLockSurvivesItsOwnListing() {
    AcpSession session = session();
    session.prompt("start");
    model.next();
    session.client().request("session/list", Node.object()).result();
    AcpClient other = agent();

    assertRefused(
        other.request("session/load", other.place().with("sessionId", session.id())),
        -32600,
        "session_in_use");
    assertRefused(other.session(session.id()).call("session/delete"), -32600, "session_in_use");
    new MidturnInbox(session).steer("still open");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void loadWaitsForAnOwnerThatIsLeavingAndFindsItsInputParked(boolean bySignal) {
    AcpSession session = session();
    AcpClient next = agent();
    Call turn = session.prompt("start");
    model.next();
    Input input = new MidturnInbox(session).steer("S1");

    Call load = next.request("session/load", next.place().with("sessionId", session.id()));
    if (bySignal) {
      session.client().process().terminate();
    } else {
      session.client().process().closeInput();
    }

    assertThat(turn.stopReason()).isEqualTo("cancelled");
    load.result();
    assertThat(new MidturnInbox(next.session(session.id())).receipt(input).get("parked").is(true))
        .isTrue();
  }

  @Test
  void agentsThatStartTogetherMakeOneStoreThatOnlyItsOwnerCanRead() throws IOException {
    List<AcpClient> clients = Stream.generate(() -> stage.connect(Midturn.acp())).limit(4).toList();
    Node hello = Node.object("protocolVersion", 1);
    clients.forEach(client -> client.request("initialize", hello));
    List<Call> created =
        clients.stream().map(client -> client.request("session/new", client.place())).toList();

    assertThat(created).map(call -> call.result().get("sessionId")).doesNotHaveDuplicates();
    try (Stream<Path> files = Files.walk(stage.home().resolve("data"))) {
      assertThat(files)
          .allSatisfy(
              file ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                      .as("%s", file)
                      .endsWith("------"));
    }
  }

  @Test
  void anEmptySessionIsStoredAtOnce() {
    AcpSession session = session();
    stage.crash();

    agent().load(session.id()).prompt("start");
    assertThat(model.next().shape()).containsExactly("user:start");
  }

  @Test
  void loadReplaysEveryMessageWhereItLanded() {
    AcpSession session = session();
    Call turn = session.prompt("start");
    Exchange first = model.next().stream("looking");
    new SteeringInbox(session).steer("S1");
    first.run("true");
    model.next().say("done");
    turn.result();
    Node row = session.updates("tool_call").get(0).update().get("toolCallId");
    assertThat(row.text()).as("the provider's id stays with the model").isNotEqualTo("call_1");
    stage.crash();

    List<Frame> replay =
        agent()
            .load(session.id())
            .updates("user_message_chunk", "agent_message_chunk", "tool_call");
    assertThat(replay)
        .extracting(
            frame ->
                frame
                    .update()
                    .get("content", "text")
                    .textOr(frame.update().get("toolCallId").textOr("")))
        .containsExactly("start", "looking", row.text(), "S1", "done");
  }

  @Test
  void aCommandDoesNotOutliveAKilledAgent() {
    AcpSession session = session();
    Gate gate = stage.gate();
    session.prompt("start");
    model.next().run("(sh -c \"" + gate.command().replace("$$", "\\$\\$") + "\" &); sleep 60");
    gate.awaitEntered();

    session.client().process().kill();
    gate.awaitKilled();
  }
}
