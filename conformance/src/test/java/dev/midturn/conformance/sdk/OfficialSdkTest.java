package dev.midturn.conformance.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.BlackBox;
import dev.midturn.conformance.dialect.MidturnInbox;
import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Frame;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Node;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * midturn against the ACP TypeScript SDK and its schema. The Maven profile {@code node} runs this.
 */
@EnabledIfSystemProperty(named = "midturn.node", matches = ".+")
class OfficialSdkTest extends BlackBox {
  @Test
  void aClientOnTheSdkSteersATurn() {
    List<String> command = new ArrayList<>(node("steer.js"));
    command.addAll(Midturn.onModel(stage, "acp"));
    Child client = stage.spawn(command);
    model.next().run("true");
    Exchange second = model.next();
    second.say("went left");

    assertThat(client.awaitEnd()).isZero();
    assertThat(second.shape()).containsExactly("user:start", "assistant", "tool", "user:go left");
    assertThat(client.output().lines())
        .containsExactly(
            "receipt accepted",
            "user_message_chunk go left",
            "agent_message_chunk went left",
            "stopped end_turn");
    assertThat(client.errors()).isEmpty();
  }

  @Test
  void everyFrameOfAFullSessionFitsTheDefinitionOfItsMethod() {
    configure("input-price = 1\noutput-price = 2\n");
    Node capabilities =
        Node.object(
            "fs",
            Node.object("readTextFile", true, "writeTextFile", true),
            "auth",
            Node.object("terminal", true));
    AcpClient client = stage.connect(Midturn.acp()).initialize("clientCapabilities", capabilities);
    client.serve("fs/read_text_file", params -> Node.object("content", "old"));
    client.serve("fs/write_text_file", params -> Node.object());
    AcpSession session = client.newSession();
    work(session);
    session.configure("steeringMode", "one-at-a-time").result();
    client.request("session/list", Node.object()).result();
    session.call("session/close").result();
    client.load(session.id()).call("session/close").result();
    client.request("session/resume", client.place().with("sessionId", session.id())).result();
    session.call("session/delete").result();
    session.prompt("gone").error();

    List<Frame> frames = client.frames().all();
    assertThat(
            frames.stream()
                .filter(Frame::fromAgent)
                .map(
                    frame ->
                        frame
                            .update()
                            .get("sessionUpdate")
                            .textOr(frame.json().get("method").textOr(""))))
        .contains(
            "user_message_chunk",
            "agent_message_chunk",
            "agent_thought_chunk",
            "tool_call",
            "tool_call_update",
            "plan",
            "available_commands_update",
            "config_option_update",
            "session_info_update",
            "usage_update",
            "session/request_permission",
            "fs/read_text_file",
            "fs/write_text_file");
    assertThat(faults(frames)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "'\"stopReason\":\"end_turn\"', '\"stopReason\":\"done\"', not a PromptResponse",
    "'\"type\":\"text\"', '\"kind\":\"text\"', not a SessionNotification",
    "session/update, session/changed, no Notification is defined"
  })
  void aMalformedFrameIsCaught(String good, String bad, String fault) {
    model.agree();
    AcpSession session = session();
    session.ask("start");

    List<Frame> spoilt =
        session.client().frames().all().stream()
            .map(
                frame ->
                    new Frame(
                        frame.index(),
                        frame.fromAgent(),
                        frame.line(),
                        Node.parse(frame.line().replace(good, bad)),
                        frame.nanos()))
            .toList();

    assertThat(faults(spoilt)).isNotEmpty().allMatch(line -> line.startsWith(fault));
  }

  private void work(AcpSession session) {
    stage.write("a.txt", "old");
    Call turn = session.prompt("start");
    Exchange first = model.next().think("planning").stream("working");
    session.call(MidturnInbox.SUBMIT, "prompt", Blocks.textAndImage("look")).result();
    new MidturnInbox(session).followUp("!echo queued");
    midturn("steer", "--follow-up", "left parked");
    session.awaitUpdate("tool_call", "left parked");
    first.call(
        ToolUse.of(
            "update_plan",
            "entries",
            List.of(Node.object("content", "edit", "status", "in_progress"))),
        ToolUse.of("search", "pattern", "old"),
        ToolUse.of("edit_file", "path", "a.txt", "old_text", "old", "new_text", "new"),
        ToolUse.of("write_file", "path", "b.txt", "content", "new"),
        ToolUse.of("run_command", "command", "echo out; exit 1"),
        ToolUse.of("no_such_tool"));
    model.next().say("ok");
    model.next();
    new MidturnInbox(session).steer("parked too");
    session.cancel();
    turn.result();
    session.ask("/status");
  }

  private List<String> faults(List<Frame> frames) {
    Child validator = stage.spawn(node("validate.js"));
    frames.forEach(
        frame ->
            validator.writeLine(
                Node.object("fromAgent", frame.fromAgent(), "frame", frame.json()).toString()));
    validator.closeInput();
    validator.awaitEnd();
    assertThat(validator.errors()).isEmpty();
    return validator.output().lines().toList();
  }

  private static List<String> node(String script) {
    return List.of("node", Path.of(System.getProperty("midturn.node"), script).toString());
  }
}
