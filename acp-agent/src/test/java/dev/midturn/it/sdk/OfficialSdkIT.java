package dev.midturn.it.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Frame;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Agents;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * midturn against the ACP TypeScript SDK and its schema. The Maven profile {@code node} runs this.
 */
@EnabledIfSystemProperty(named = "midturn.node", matches = ".+")
class OfficialSdkIT extends BlackBox {
  @Test
  void aClientOnTheSdkSteersATurn() {
    List<String> command = new ArrayList<>(node("steer.mjs"));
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
  void aCodingTaskSurvivesASteerAKillAndAReload() {
    stage.write("sum.sh", "echo $(($1 - $2))\n");
    List<String> command = new ArrayList<>(node("reload.mjs"));
    command.addAll(Midturn.onModel(stage, "acp", "--approve", "edits"));
    Child client = stage.spawn(command);
    model.next().call(ToolUse.of("edit_file", "path", "sum.sh", "old_text", "-", "new_text", "+"));
    model.next().run("echo unapproved > ran");

    Exchange resumed = model.next();
    assertThat(resumed.shape()).containsOnlyOnce("user:fix the sum", "user:check it with 2 and 3");
    resumed.run("sh sum.sh 2 3");
    Exchange checked = model.next();
    checked.say("done");

    assertThat(checked.request().last().text()).startsWith("5\n");
    assertThat(client.awaitEnd()).isZero();
    assertThat(client.output().lines())
        .containsExactly("fix the sum", "check it with 2 and 3", "end_turn");
    assertThat(stage.read("ran")).isEmpty();
  }

  @Test
  void aClientOnItsVersion2SteersATurnWithNoExtension() {
    List<String> command = new ArrayList<>(node("steer-v2.mjs"));
    command.addAll(Midturn.onModel(stage, "acp", "--approve", "ask"));
    Child client = stage.spawn(command);
    model.next().run("echo ran > ran");
    Exchange second = model.next();
    second.say("went left");

    assertThat(client.awaitEnd()).isZero();
    assertThat(second.shape()).containsExactly("user:start", "assistant", "tool", "user:go left");
    assertThat(stage.read("ran")).isEmpty();
    assertThat(client.output().lines())
        .containsExactly(
            "running",
            "msg_1 start",
            "requires_action",
            "running",
            "msg_4 go left",
            "went left",
            "end_turn",
            "answers msg_4,msg_4");
    assertThat(client.errors()).isEmpty();
  }

  @Test
  void everyFrameOfAFullSessionInVersion2FitsTheDefinitionOfItsMethod() {
    configure("input-price = 1\noutput-price = 2\n");
    AcpClient client =
        stage
            .connect(Midturn.acp("--approve", "ask"))
            .initializeV2(
                "capabilities", Node.object("auth", Node.object("terminal", Node.object())));
    AcpSession session = client.newSession();
    work(session);
    Call failing = session.prompt("fail", "key");
    Exchange doomed = model.next();
    Call held = session.prompt("held");
    new MidturnInbox(session).list();
    doomed.fail(400, "scripted failure");
    held.error();
    session.awaitIdle(session.awaitEcho(failing));
    Call compact = session.prompt("/compact");
    model.next().say("summary");
    session.awaitIdle(session.awaitEcho(compact));
    session
        .call("session/set_config_option", "configId", "effort", "type", "id", "value", "low")
        .result();
    session.call("session/set_title", "title", "Named").result();
    for (String method : List.of("session/list", "auth/status", "auth/logout")) {
      client.request(method, Node.object()).result();
    }
    client.request("auth/login", Node.object("methodId", "setup")).result();
    session.call("session/close").result();
    client.resume(session.id(), "replayFrom", Node.object("type", "start")).result();
    session.call("session/delete").result();
    session.prompt("gone").error();
    client.request("initialize", Node.object("protocolVersion", 0)).error();

    List<Frame> frames = client.frames().all();
    assertThat(kinds(frames))
        .contains(
            "user_message",
            "agent_message",
            "agent_message_chunk",
            "agent_thought",
            "agent_thought_chunk",
            "state_update",
            "tool_call_update",
            "plan_update",
            "config_option_update",
            "session_info_update",
            "usage_update",
            "notice",
            "compaction_update",
            "replay_complete",
            "session/request_permission");
    assertThat(frames).anyMatch(frame -> frame.line().contains("git_patch"));
    assertThat(faults("v2", frames)).isEmpty();
    assertThat(faults("v1", frames)).as("the same frames as version 1").isNotEmpty();
  }

  @Test
  void everyFrameOfAFullSessionFitsTheDefinitionOfItsMethod() {
    configure("input-price = 1\noutput-price = 2\n");
    Node capabilities =
        Node.object(
            "fs",
            Node.object("readTextFile", true, "writeTextFile", true),
            "auth",
            Node.object("terminal", true),
            "session",
            Node.object("notices", Node.object(), "compaction", Node.object()),
            "_meta",
            Node.object("terminal-auth", true));
    AcpClient client = stage.connect(Midturn.acp()).initialize("clientCapabilities", capabilities);
    client.serve("fs/read_text_file", params -> Node.object("content", "old"));
    client.serve("fs/write_text_file", params -> Node.object());
    AcpSession session = client.newSession();
    work(session);
    Call compact = session.prompt("/compact");
    model.next().say("summary");
    compact.result();
    session.call("session/set_mode", "modeId", "edits").result();
    session.call("session/set_title", "title", "Named").result();
    client.request("auth/status", Node.object()).result();
    session.configure("steeringMode", "one-at-a-time").result();
    client.request("session/list", Node.object()).result();
    session.call("session/close").result();
    client.load(session.id()).call("session/close").result();
    client.request("session/resume", client.place().with("sessionId", session.id())).result();
    session.call("session/delete").result();
    session.prompt("gone").error();

    List<Frame> frames = client.frames().all();
    assertThat(kinds(frames))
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
            "current_mode_update",
            "notice",
            "compaction_update",
            "session/request_permission",
            "fs/read_text_file",
            "fs/write_text_file");
    assertThat(faults("v1", frames)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1", "v2"})
  void everyFrameOfATreeFitsTheDefinitionOfItsMethod(String version) {
    configure("input-price = 1\noutput-price = 2\n");
    AcpClient client = stage.connect(Midturn.acp());
    AcpSession root =
        (version.equals("v2") ? client.initializeV2() : client.initializeWithChildren())
            .newSession();
    Agents agents = new Agents(model);
    root.prompt("start");
    agents.delegate(agents.next("start"), "one");
    agents.delegate(agents.next("one"), "two");
    agents.next("two").run("true");
    agents.next("two").fail(400, "scripted failure");
    agents.next("one").say("done");
    agents.next("start");
    root.awaitUpdate("session_message", "done");

    List<Frame> frames = client.frames().all();
    AcpSession child = root.child("one");
    assertThat(frames.stream().filter(frame -> frame.line().contains(child.id())).findFirst())
        .hasValueSatisfying(
            first ->
                assertThat(first.update().get("sessionUpdate").text())
                    .isEqualTo("subagent_update"));
    assertThat(child.updates("subagent_update"))
        .anyMatch(it -> it.update().get("state", "stopReason").is("error"));
    assertThat(frames).anyMatch(frame -> frame.line().contains("\"type\":\"session\""));
    assertThat(faults(version, frames)).isEmpty();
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

    assertThat(faults("v1", spoilt)).isNotEmpty().allMatch(line -> line.startsWith(fault));
  }

  private void work(AcpSession session) {
    stage.write("a.txt", "old");
    Call turn = session.prompt("start");
    Exchange first = model.next().think("planning").stream("working");
    session.call(MidturnInbox.SUBMIT, "prompt", Blocks.textAndImage("look")).result();
    new MidturnInbox(session).followUp("!echo queued");
    midturn("steer", "--follow-up", "left parked");
    session.awaitUpdate(
        session.client().speaksV2() ? "tool_call_update" : "tool_call", "left parked");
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
    if (session.client().speaksV2()) {
      session.awaitIdle(turn.request());
    }
    session.ask("/status");
  }

  private static Stream<String> kinds(List<Frame> frames) {
    return frames.stream()
        .filter(Frame::fromAgent)
        .map(
            frame ->
                frame.update().get("sessionUpdate").textOr(frame.json().get("method").textOr("")));
  }

  private List<String> faults(String version, List<Frame> frames) {
    Child validator =
        stage.spawn(Stream.concat(node("validate.mjs").stream(), Stream.of(version)).toList());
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
