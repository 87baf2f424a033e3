package dev.midturn.it.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Question;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import dev.midturn.it.BlackBox;
import org.junit.jupiter.api.Test;

/** What an editor's user can do with a session as a whole, by typing. */
class EditorCommandsIT extends BlackBox {
  @Test
  void aDiffShowsOneTurnOrAllAndTheSessionIsRenamedExportedAndForked() {
    stage.write("a.txt", "one\ntwo\n");
    AcpSession session = session("--approve", "all");
    run(session, "first", "printf 'one\\n2\\n' > a.txt; printf '\\0' > blob");
    run(session, "second", "echo three >> a.txt; rm blob");
    run(session, "third", "true");

    assertThat(session.ask("/diff turn"))
        .contains(
            "Turn 2 of 3 changed 2 files",
            "```diff\n=== a.txt\n@@ -1,2 +1,3 @@\n one\n 2\n+three",
            "=== blob\n(deleted)\n(not UTF-8 text)");
    assertThat(session.ask("/diff turn 1")).contains("-two\n+2").doesNotContain("three");
    assertThat(session.ask("/diff")).contains("This session changed 1 file", "-two\n+2\n+three");
    assertThat(session.ask("/diff turn 4")).contains("There is no turn 4");
    session.ask("/rename Counting");
    session.ask("/export out.md");
    session.ask("/fork");

    assertThat(stage.read("out.md"))
        .startsWith("# Counting")
        .contains("> second")
        .doesNotContain("/diff");
    assertThat(midturn("sessions").output()).contains("Fork of Counting");
  }

  @Test
  void anUndoOfWhatCommandsChangedIsAChoice() {
    AcpSession session = session("--approve", "all");
    run(session, "first", "echo new > a.txt");
    session.client().holdQuestions();

    Call refused = session.prompt("/undo");
    Question question = session.client().nextQuestion();
    assertThat(question.toolCall().toString()).contains("while commands ran", "a.txt");
    question.reject();
    assertThat(refused.stopReason()).isEqualTo("cancelled");
    assertThat(session.saidDuring(refused)).contains("Nothing was undone");
    assertThat(stage.read("a.txt")).isEqualTo("new\n");

    Call undo = session.prompt("/rewind 1");
    session.client().nextQuestion().allow();
    assertThat(session.saidDuring(undo)).contains("Went back", "Removed");
    assertThat(stage.workspace().resolve("a.txt")).doesNotExist();
  }

  @Test
  void aModelThatWouldBorrowAnAddressIsNotOfferedButCanBeTyped() {
    configure(
        "[openai/first]\nbase-url = " + model.url() + "\n[openai/second]\ncontext-window = 9000");
    AcpSession session =
        stage.connect(on -> on.spawn(Midturn.command("acp"))).initialize().newSession();
    assertThat(session.configure("effort", "default").result().toString())
        .doesNotContain("openai/second");

    session.ask("/model openai/second");
    session.prompt("hi");

    assertThat(model.next().request().body().get("model").text()).isEqualTo("second");
  }

  @Test
  void planningNamesTheJobsThatCanStillChangeFiles() {
    AcpSession session = session("--approve", "all");
    Call turn = session.prompt("serve");
    model
        .next()
        .call(ToolUse.of("run_command", "command", "echo up; sleep 600", "background", true));
    model.next().say("It runs");
    turn.result();

    assertThat(session.ask("/plan")).contains("can still change files", "1  echo up; sleep 600");
  }

  @Test
  void zedIsToldTheCommandsOnceMore() {
    AcpSession session =
        stage
            .connect(Midturn.acp())
            .initialize("clientInfo", Node.object("name", "zed", "version", "1"))
            .newSession();

    Wait.until(
        "a second list of commands",
        () -> session.updates("available_commands_update").size() == 2);

    assertThat(session.updates("available_commands_update").get(1).update().toString())
        .contains("\"diff\"", "\"undo\"");
  }

  private void run(AcpSession session, String prompt, String command) {
    Call turn = session.prompt(prompt);
    model.next().run(command);
    model.next().say("Done");
    turn.result();
  }
}
