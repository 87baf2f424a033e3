package dev.midturn.it.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What people type out of habit, and what they do with a session as a whole. */
class HabitsIT extends AtTerminal {
  @Test
  void aPromptOnTheCommandLineIsSentAndItsAnswerCanBeCopiedAndExported() {
    PseudoTerminal terminal = spawn(Midturn.onModel(stage, "fix the build"));
    Exchange first = model.next();
    assertThat(first.shape()).containsExactly("user:fix the build");
    first.stream("It is **fixed**").say(" now.");
    terminal.awaitText("fixed now.");

    terminal.enter("/copy");
    terminal.awaitText("clipboard");
    terminal.enter("/rename Green build");
    terminal.awaitText("Title: Green build");
    terminal.enter("/export out.md");
    terminal.awaitText("Saved");
    terminal.enter("/export out.md");
    terminal.awaitText("exists");

    assertThat(terminal.written())
        .contains(
            "\033]52;c;"
                + Base64.getEncoder().encodeToString("It is **fixed** now.".getBytes(UTF_8)));
    assertThat(stage.read("out.md"))
        .isEqualTo(
            "# Green build\n\n## You\n\n> fix the build\n\n## midturn\n\nIt is **fixed** now.\n");
  }

  @Test
  void aMistypedCommandGetsItsSuggestion() {
    assertThat(midturn("sesions").errors()).contains("Did you mean", "sessions");
  }

  @Test
  void aForkGoesOnWithTheConversationAndResumeFindsTheOriginalByWhatWasSaid() {
    PseudoTerminal terminal = open();
    startTurn(terminal).say(" about a Zebra");
    terminal.awaitText("Ready");

    terminal.enter("/fork");
    terminal.awaitText("A fork");
    terminal.enter("in the fork");
    Exchange forked = model.next();
    assertThat(forked.shape()).containsExactly("user:start", "assistant", "user:in the fork");
    forked.say("a Giraffe");
    terminal.awaitText("a Giraffe");
    terminal.awaitText("Ready");
    terminal.enter("/resume zebra");
    terminal.awaitText("just now · ");
    terminal.press(PseudoTerminal.ENTER);
    terminal.awaitText("─── start");
    terminal.enter("in the original");

    assertThat(model.next().shape())
        .containsExactly("user:start", "assistant", "user:in the original");
  }

  @Test
  void aModelNeedNotBeConfiguredButMustBeOne() {
    AcpSession session = session();

    assertThat(session.configure("model", "anthropic/claude-x").result().toString())
        .contains("\"currentValue\":\"anthropic/claude-x\"");
    assertThat(session.configure("model", "nobody/x").error().get("message").text())
        .contains("is not a model");
  }

  @Test
  void anExportedPageKeepsMarkupAsTextAndADeletedSessionIsGone() {
    model.script(
        request -> true,
        exchange ->
            exchange.say("<script>alert(1)</script>\n\n[a](javascript:alert(2))\n```\nopen"));
    AcpSession session = session();
    session.ask("<img src=x>");
    session.ask("again");

    String page = midturn("sessions", "export", session.id(), "--html").output();
    assertThat(page)
        .doesNotContain("<script", "<img", "javascript:")
        .contains("&lt;script&gt;", "<p>again</p>");
    assertThat(midturn("sessions", "delete", session.id()).errors())
        .contains("open in another process");
    session.call("session/close").result();
    assertThat(midturn("sessions", "delete", session.id()).awaitEnd()).isZero();
    assertThat(midturn("sessions", "delete", session.id()).awaitEnd()).isOne();
  }

  @Test
  void aWorkTreeKeepsTheSessionsChangesFromTheFolderThatItStartedIn() {
    stage
        .spawn(
            List.of(
                "sh",
                "-c",
                "git init -q && git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m first"))
        .awaitEnd();
    Path shared = stage.folder("shared");
    PseudoTerminal terminal =
        open("--worktree", "--add-dir", shared.toString(), "--approve", "edits");

    assertThat(terminal.awaitText("(midturn/").text())
        .containsPattern(" workspace-\\S+ \\(midturn/\\S+\\)\n");
    startTurn(terminal)
        .call(
            ToolUse.of("write_file", "path", "new.txt", "content", "x"),
            ToolUse.of(
                "write_file", "path", shared.resolve("other.txt").toString(), "content", "x"));
    model.next();

    assertThat(shared.resolve("other.txt")).exists();
    assertThat(stage.workspace().resolve("new.txt")).doesNotExist();
    assertThat(stage.workspace().getParent())
        .isDirectoryRecursivelyContaining("glob:**/workspace-*/new.txt");
  }
}
