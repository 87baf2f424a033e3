package dev.midturn.it.work;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Frame;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Question;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Agents;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import dev.midturn.it.BlackBox;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Child agents with the real tools, through each way in. */
class ChildAgentsIT extends BlackBox {
  private static final String ROOT = "start";
  private static final String REVIEWER = "Review the uncommitted changes.";

  private final Agents agents = new Agents(model);

  @Test
  void aClientWithoutChildSessionsHasOneRowForEachAndIsAskedByName() {
    AcpSession session = session();
    session.client().holdQuestions();
    session.prompt(ROOT);
    agents.delegate(agents.next(ROOT), "one");
    agents.delegate(agents.next("one"), "two");

    agents.next("two").run("echo ran > ran");

    Question question = session.client().nextQuestion();
    assertThat(question.frame().params().get("sessionId").text()).isEqualTo(session.id());
    assertThat(question.toolCall().get("title").text()).isEqualTo("Agent “two”: echo ran > ran");
    Frame row = session.awaitUpdate("tool_call_update", "Agent: two · Waiting for you");
    AcpSession grandchild =
        session.client().session(row.update().get("_meta", "midturn", "child").text());
    new MidturnInbox(grandchild).steer("not that", "hold");
    assertThat(agents.next("two").request().last().text()).isEqualTo("not that");
    grandchild.cancel();
    session.awaitUpdate("tool_call_update", "\"title\":\"Agent: two\",\"status\":\"failed\"");
    assertThat(stage.read("ran")).isEmpty();
    assertThat(session.client().frames().all())
        .filteredOn(frame -> frame.is("session/update"))
        .allMatch(frame -> frame.params().get("sessionId").is(session.id()));
  }

  @Test
  void aChildThatWaitsForItsTurnToAskShowsItsNextCall() {
    AcpSession session = session();
    session.client().holdQuestions();
    session.prompt(ROOT);
    agents.delegate(agents.next(ROOT), "one", "two");
    agents.next("one").run("echo one");
    session.client().nextQuestion();

    agents.next("two").run("echo two");

    session.awaitUpdate("tool_call_update", "Agent: two · Next: echo two");
    assertThat(session.client().questionsHeld()).isOne();
  }

  @Test
  void aGuestSeesAnswersAndStopsAChildAndAReloadRetellsIt() {
    AcpSession owner = session();
    owner.client().holdQuestions();
    Call turn = owner.prompt(ROOT);
    agents.delegate(agents.next(ROOT), "one");
    agents.next("one").stream("looking").run("echo ran > ran");
    owner.client().nextQuestion();

    AcpSession guest = stage.connect(Midturn.acp()).initializeV2().join(owner.id());

    AcpSession child = guest.child("one");
    child.awaitUpdate("agent_message_chunk", "looking");
    agents.next("one"); // The guest has allowed the command.
    assertThat(stage.read("ran")).isEqualTo("ran\n");
    child.cancel();
    guest.awaitUpdate("subagent_update", "\"stopReason\":\"cancelled\"");
    agents.next(ROOT).say("done");
    turn.result();
    assertThat(guest.client().frames().all()).noneMatch(frame -> frame.line().contains("has gone"));

    owner.call("session/close").result();
    AcpSession again = stage.connect(Midturn.acp()).initializeWithChildren().load(owner.id());
    assertThat(again.child("one").said()).startsWith("looking");
    assertThat(again.updates("session_message")).hasSize(1);
  }

  @Test
  void noAgentOverwritesWhatItHasNotSeenAndOneUndoTakesAllBack() {
    stage.write("shared", "old\n");
    AcpSession session = session("--approve", "all");
    Call turn = session.prompt(ROOT);
    agents.delegate(agents.next(ROOT), "one", "two");
    Gate gate = stage.gate();
    agents.next("two").call(ToolUse.of("read_file", "path", "shared"));
    agents
        .next("two")
        .call(
            ToolUse.of(
                "run_command", "command", "echo a > early; " + gate.command() + "; echo b > late"),
            write("shared", "two"));
    gate.awaitEntered();

    agents.next("one").call(ToolUse.of("read_file", "path", "shared"));
    agents
        .next("one")
        .call(write("shared", "one"), ToolUse.of("run_command", "command", "echo c > beside"));
    agents.next("one").say("done");
    agents.next(ROOT).say("waiting");
    gate.open();

    Exchange stale = agents.next("two");
    assertThat(stale.request().last().text()).contains("has changed since you read it");
    stale.say("gave up");
    agents.next(ROOT).say("done");
    turn.result();
    assertThat(stage.workspace().toFile().list()).hasSize(4);
    session.call("_midturn/session/rewind").result();
    assertThat(stage.workspace().toFile().list()).containsExactly("shared");
    assertThat(stage.read("shared")).isEqualTo("old\n");
  }

  @Test
  void aReadOnlyChildAndItsOwnCanChangeNothing() {
    session("--approve", "auto").prompt(ROOT);
    agents.next(ROOT).call(Agents.start("one", "read_only", true));
    agents.delegate(agents.next("one"), "two");
    Exchange reader = agents.next("two");
    assertThat(reader.request().tools()).doesNotContainKeys("write_file", "edit_file");

    reader.call(
        ToolUse.of("run_command", "command", "echo seen; echo x > made"),
        ToolUse.of(
            "run_command", "command", "echo x > made", "outside_sandbox", true, "reason", "r"));

    List<String> results = agents.next("two").request().texts(ModelRequest.Role.TOOL);
    assertThat(results.get(0)).contains("seen");
    assertThat(results.get(1)).contains("only in the sandbox");
    assertThat(stage.read("made")).isEmpty();
  }

  @Test
  void aReviewListsTheFindingsAndKeepsSecretsFromTheReviewer() {
    stage.write("sum.sh", "echo $(($1 + $2))\n");
    git("init -q; git add .; git commit -qm first; git tag first");
    AcpSession session = session();
    assertThat(session.ask("/review")).contains("nothing to review");
    stage.write("sum.sh", "echo $(($1 - $2))\n");
    stage.write(".env", "TOKEN=hunter2\n");

    Call review = session.prompt("/review");
    Exchange reviewer = agents.next(REVIEWER);
    assertThat(reviewer.request().allText())
        .contains("+echo $(($1 - $2))", ".env")
        .doesNotContain("hunter2");
    reviewer.say("It subtracts.");
    agents
        .next(REVIEWER)
        .call(
            ToolUse.of(
                "report_findings",
                "findings",
                List.of(
                    Node.object(
                        "path",
                        "sum.sh",
                        "line",
                        1,
                        "severity",
                        "high",
                        "text",
                        "It subtracts."))));

    assertThat(review.stopReason()).isEqualTo("end_turn");
    assertThat(session.saidDuring(review)).contains("1. `sum.sh:1` (high) It subtracts.");
    git("commit -qam second");
    assertThat(session.prompt("/review --help").error().toString()).contains("--help is no branch");
    session.prompt("/review first");
    assertThat(agents.next("Review the changes since first.").request().allText())
        .contains("-echo $(($1 + $2))");
  }

  @Test
  void aHeadlessRunNamesItsChildrenAndTheShellSteersThem() {
    Child run = stage.spawn(Midturn.onModel(stage, "run", "-p", ROOT, "--output-format", "json"));
    run.closeInput();
    agents.delegate(agents.next(ROOT), "one");
    Exchange first = agents.next("one");
    Wait.until("the child's id", () -> run.errors().contains("as session"));
    String child = run.errors().replaceFirst("(?s).*as session (\\w+).*", "$1");

    assertThat(midturn("steer", "--session", child, "for one alone").awaitEnd()).isZero();
    first.say("ok");
    agents.next("one").run("echo denied");
    agents.next("one").say("done");
    agents.next(ROOT).say("all done");

    assertThat(run.awaitEnd()).isOne();
    assertThat(run.errors()).contains("nobody can be asked: Agent “one”: echo denied");
    Node reported = Node.parse(run.output()).get("children").items().get(0);
    assertThat(reported.get("sessionId").text()).isEqualTo(child);
    assertThat(reported.get("usage", "inputTokens").number()).isEqualTo(30);
    assertThat(midturn("sessions").output()).doesNotContain(child);
  }

  private void git(String commands) {
    String named = "git() { command git -c user.name=t -c user.email=t@example.com \"$@\"; }; git ";
    assertThat(stage.spawn(List.of("sh", "-ec", named + commands)).awaitEnd()).isZero();
  }

  private static ToolUse write(String path, String content) {
    return ToolUse.of("write_file", "path", path, "content", content);
  }
}
