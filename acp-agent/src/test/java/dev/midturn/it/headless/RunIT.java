package dev.midturn.it.headless;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import dev.midturn.it.BlackBox;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunIT extends BlackBox {
  /** Nothing is piped in, unless the arguments name an input format. */
  private Child run(String... arguments) {
    Child child =
        stage.spawn(
            Midturn.onModel(
                stage,
                Stream.concat(Stream.of("run"), Stream.of(arguments)).toArray(String[]::new)));
    if (!List.of(arguments).contains("--input-format")) {
      child.closeInput();
    }
    return child;
  }

  /**
   * {@code midturn run} with stream-json, and with a shell's {@code reader} at the other end of
   * stdout.
   */
  private Child pipedInto(String reader) {
    List<String> shell =
        List.of("sh", "-c", "{ \"$@\"; echo $? > status; } | { " + reader + "; }", "sh");
    return stage.spawn(
        Stream.concat(
                shell.stream(),
                Midturn.onModel(stage, "run", "-p", "start", "--output-format", "stream-json")
                    .stream())
            .toList());
  }

  @Test
  void textIsTheFinalAnswerAloneAndStdinCanJoinThePrompt() {
    Child child = run("-p", "explain", "--input-format", "text", "--approve", "all");
    child.writeLine("a log");
    child.closeInput();
    Exchange first = model.next();
    assertThat(first.shape()).containsExactly("user:explain\n\na log\n");
    first.stream("Looking.").run("echo x > ran");
    model.next().say("日本\n\033[2J");

    assertThat(child.awaitEnd()).isZero();
    assertThat(child.output()).isEqualTo("日本\n\\x1b[2J\n");
    assertThat(stage.read("ran")).isEqualTo("x\n");
  }

  @Test
  void aRunUndoesAndRedoesWhatTheLastOneDidWithoutAsking() {
    stage.write("notes", "mine");
    Child work = run("-p", "tidy", "--approve", "all");
    model.next().run("rm notes; echo x > made");
    model.next().say("done");
    assertThat(work.awaitEnd()).isZero();

    Child undo = run("-c", "-p", "/undo");
    assertThat(undo.awaitEnd()).isZero();
    assertThat(undo.errors()).contains("Restored", "notes", "Removed", "made", "undo-copies");
    assertThat(stage.read("notes") + stage.read("made")).isEqualTo("mine");

    assertThat(run("-c", "-p", "/redo").awaitEnd()).isZero();
    assertThat(stage.read("notes") + stage.read("made")).isEqualTo("x\n");
  }

  @Test
  void aRunGoesOnWithTheLatestSessionOrANamedOne() {
    Child none = run("-p", "more", "--continue");
    assertThat(none.awaitEnd()).isEqualTo(5);
    assertThat(none.errors()).contains("no session to continue");
    Child first = stage.spawn(Midturn.onModel(stage, "--output-format", "json", "-p", "one"));
    model.next().say("1");
    assertThat(first.awaitEnd()).isZero();
    Child second = run("-p", "two");
    model.next().say("2");
    assertThat(second.awaitEnd()).isZero();

    Child latest = stage.spawn(Midturn.onModel(stage, "-c", "-p", "more"));
    Exchange continued = model.next();
    continued.say("3");
    assertThat(latest.awaitEnd()).isZero();
    var unused = run("-p", "more", "--session", Node.parse(first.output()).get("sessionId").text());

    assertThat(continued.shape()).containsExactly("user:two", "assistant", "user:more");
    assertThat(latest.output()).isEqualTo("3\n");
    assertThat(model.next().shape()).containsExactly("user:one", "assistant", "user:more");
  }

  @Test
  void jsonIsOneObject() {
    Child child = run("-p", "start", "--output-format", "json");
    model.next().usage(9, 4).say("One\r\ntwo");

    assertThat(child.awaitEnd()).isZero();
    Node result = Node.parse(child.output());
    assertThat(result)
        .isEqualTo(
            Node.object(
                "type",
                "result",
                "reason",
                "completed",
                "exitCode",
                0,
                "usage",
                Node.object("inputTokens", 9, "outputTokens", 4),
                "sessionId",
                result.get("sessionId").text(),
                "text",
                "One\r\ntwo"));
  }

  @Test
  void aCallThatWouldAskIsDeniedAndASpentBudgetIs3() {
    Script script = new Script(stage, "--max-requests", "1");
    model.next().run("echo x > ran");

    script.result("max_turns", 3);
    assertThat(script.records("tool.permission.decided"))
        .singleElement()
        .matches(decided -> decided.get("decision").is("deny"));
    assertThat(script.child().errors()).contains("nobody can be asked");
    assertThat(stage.read("ran")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "404, no such model, model_error, 1",
    "400, maximum context length is 8 tokens, prompt_too_long, 4"
  })
  void aModelFailureHasItsExitCode(int status, String message, String reason, int exitCode) {
    model.script(request -> true, exchange -> exchange.fail(status, message));
    Script script = new Script(stage);

    script.result(reason, exitCode);
    assertThat(script.records("turn.error")).hasSize(1);
    assertThat(script.records("turn.aborted"))
        .singleElement()
        .matches(end -> end.get("reason").is(reason));
  }

  @Test
  void sigtermEndsTheCommandAndStillGivesOneResult() {
    Script script = new Script(stage, "--approve", "all");
    Gate tool = stage.gate();
    model.next().run(tool.command());
    tool.awaitEntered();
    script.child().terminate();

    script.result("shutdown", 2);
    tool.awaitKilled();
  }

  @ParameterizedTest
  @CsvSource({
    "'-p,x,--model,demo,--input-format,ndjson', needs --output-format stream-json",
    "'-p,,--model,demo', not empty",
    "'--model,demo', --prompt",
    "'-p,x,--model,demo,--output-format,xml', must be one of",
    "'-p,x', midturn setup"
  })
  void usageErrorsAre5AndWriteNothingToStdout(String arguments, String cause) {
    Child child = midturn(("run," + arguments).split(",", -1));

    assertThat(child.awaitExit()).isEqualTo(5);
    assertThat(child.errors()).contains(cause);
    assertThat(child.output()).isEmpty();
  }

  @Test
  void aReaderThatLeavesStopsTheTurn() {
    Child child = pipedInto("head -n 1; exec <&-; echo left");
    child.out().await("the reader to leave", line -> line.text().equals("left"));
    Wait.until(
        "the run to end",
        () -> {
          if (model.waiting() > 0) {
            model.next().stream("unread");
          }
          return !stage.read("status").isEmpty();
        });
    assertThat(stage.read("status")).isEqualTo("2\n");
  }

  @Test
  void aStalledReaderNeitherHoldsUpTheTurnNorGrowsTheAgent() {
    stage.environment().put("MIDTURN_JAVA_OPTS", "-Xmx48m -XX:+ExitOnOutOfMemoryError");
    Gate reader = stage.gate();
    model.answerSideRequests(); // The summaries, which keep the model's context small.
    Child child = pipedInto("(" + reader.command() + ") >/dev/null; grep -c msg.text.delta");

    // 64 MB, which the agent's heap could not hold.
    for (int step = 0; step < 64; step++) {
      model.next().usage(100_000_000, 1).stream("x".repeat(4_000), 250)
          .call(ToolUse.of("list_files"));
    }
    model.next().say("done");
    reader.open();

    child.awaitEnd();
    assertThat(stage.read("status")).isEqualTo("0\n");
    assertThat(child.output()).isEqualTo((64 * 250 + 1) + "\n");
  }

  @Test
  void aRunWhoseCommandNobodyCouldApproveFailsAndNamesTheFlag() {
    Script script = new Script(stage);
    model.next().run("echo x > ran");
    model.next().say("I could not run it.");

    script.result("completed", 1);
    assertThat(script.child().errors()).contains("--approve all");
  }
}
