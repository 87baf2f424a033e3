package dev.midturn.tool.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.tool.ToolFixture;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobsTest extends ToolFixture {
  /** Waits until the test makes the file "go". */
  private static final String GATE = "until [ -e go ]; do sleep 0.01; done";

  @Test
  void aJobOutlivesItsTurnAndEachPartOfItsOutputIsGivenOnce() throws Exception {
    assertThat(
            run(
                "run_command",
                "command",
                "echo ready; " + GATE + "; echo done; exit 3",
                "background",
                true))
        .startsWith("ready\nStarted as job 1");
    abort.raise();
    abort = new AbortSignal();
    equip();

    assertThat(waitFor("ready")).isEqualTo("No new output.\nJob 1 is running.");
    assertThat(job("read")).isEqualTo("No new output.\nJob 1 is running.");
    write("go", "");
    assertThat(prepare("job", "id", 1, "action", "wait").run(context))
        .isEqualTo(Tool.Output.failure("done\nJob 1 has ended. Exit status 3."));
    assertThat(toolbox.news()).isEmpty();
  }

  @Test
  void aLineThatIsDrawnOverIsNewAgain() throws Exception {
    background(
        "until [ -e start ]; do sleep 0.01; done; printf 'start\\n10%%'; "
            + GATE
            + "; printf '\\r99%%'");
    write("start", "");
    assertThat(waitFor("10%")).startsWith("start\n10%\n");
    write("go", "");

    assertThat(job("wait")).startsWith("99%\n");
  }

  @Test
  void theEndOfAJobIsNewsOnce() throws Exception {
    background(GATE + "; echo last words; exit 2");
    write("go", "");
    while (toolbox.jobs().list().get(0).running()) {
      Thread.sleep(5);
    }

    assertThat(toolbox.news())
        .singleElement()
        .asString()
        .contains("Job 1", "Exit status 2.", "```\nlast words\n");
    assertThat(toolbox.news()).isEmpty();
  }

  @Test
  void aCommandThatIsLetGoLosesNothing() throws Exception {
    Tool.Action command =
        prepare("run_command", "command", "echo before; " + GATE + "; echo after");
    Future<Tool.Output> running = start(command);
    progress.take();
    command.letGo().run();

    assertThat(command.yieldsTo()).isEqualTo(Tool.Yield.TO_URGENT_STEER);
    assertThat(running.get().text()).startsWith("before\n").contains("as job 1");
    abort.raise();
    abort = new AbortSignal();
    write("go", "");
    assertThat(job("wait")).isEqualTo("after\nJob 1 has ended. Exit status 0.");
  }

  @Test
  void aWaitEndsForASteerACancelOrItsTimeoutAndTheJobGoesOn() throws Exception {
    background("sleep 600");
    Tool.Action steered = prepare("job", "id", 1, "action", "wait");
    steered.letGo().run();

    assertThat(steered.yieldsTo()).isEqualTo(Tool.Yield.TO_ANY_STEER);
    assertThat(steered.run(context).text()).contains("the user has written");
    Future<Tool.Output> cancelled = start(prepare("job", "id", 1, "action", "wait"));
    abort.raise();
    assertThatThrownBy(cancelled::get).hasCauseInstanceOf(AbortSignal.Aborted.class);
    abort = new AbortSignal();
    assertThat(run("job", "id", 1, "action", "wait", "timeout_seconds", 1))
        .endsWith("Job 1 is running.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"model", "user", "session"})
  void stoppingAJobEndsAllThatItStarted(String who) throws Exception {
    background(GATE + "; (trap '' TERM; sleep 600 & echo $! started); sleep 600");
    write("go", "");
    String orphan = waitFor("started").split(" ", 2)[0];

    switch (who) {
      case "model" -> assertThat(job("stop")).endsWith("Job 1 has ended. Stopped.");
      case "user" -> assertThat(toolbox.jobs().stop(1)).isTrue();
      default -> toolbox.close();
    }

    awaitEnd(orphan);
  }

  @Test
  void onlyStoppingIsASideEffect() throws Exception {
    background("true");
    for (String action : List.of("read", "wait", "stop")) {
      assertThat(
              prepare("job", "id", 1, "action", action).hasSideEffect(tool("job").spec().effect()))
          .isEqualTo(action.equals("stop"));
    }
  }

  @Test
  void outputAndJobsAreBounded() throws Exception {
    background(GATE + "; seq 1000000");
    write("go", "");
    assertThat(job("wait")).hasSizeLessThan(31_000).startsWith("1\n2\n").contains("\n1000000\n");
    assertThat(run("job", "id", 1, "action", "read", "offset", 0))
        .hasSizeLessThan(31_000)
        .contains("no longer kept");

    for (int i = 0; i < 16; i++) {
      background("sleep 600");
    }
    assertThatThrownBy(() -> background("true")).hasMessageContaining("16 jobs are running");
    assertThatThrownBy(() -> run("job", "id", 99, "action", "read"))
        .hasMessageContaining("no job 99");
  }

  @Test
  void aJobThatFailsAtOnceFailsItsCall() throws Exception {
    assertThat(
            prepare("run_command", "command", "echo port in use; exit 1", "background", true)
                .run(context))
        .isEqualTo(
            Tool.Output.failure("port in use\nJob 1 has ended. Exit status 1.")
                .shownAs("port in use\nExit status 1."));
    assertThat(toolbox.news()).isEmpty();
  }

  @Test
  void jobsAreListedAndTakeLinesUntilTheirInputIsClosed() throws Exception {
    assertThat(run("job", "action", "list")).isEqualTo("There are no jobs.");
    background("while read -r line; do echo \"got $line\"; done; echo bye");
    assertThat(run("job", "id", 1, "action", "send", "text", "$(é)"))
        .isEqualTo("got $(é)\nJob 1 is running.");
    assertThat(run("job", "action", "list"))
        .matches("Job 1 \\(while read.*\\): Running for \\d+ s\\.");
    assertThat(job("send")).isEqualTo("bye\nJob 1 has ended. Exit status 0.");
    assertThatThrownBy(() -> job("send")).hasMessageContaining("has ended");
  }

  @Test
  void inputToAnUnconfinedJobIsApprovedAsACommandIs() throws Exception {
    background("sh");
    Tool.Action send = prepare("job", "id", 1, "action", "send", "text", "rm -r ~");
    assertThat(send.preview().content().toString()).contains("rm -r ~");
    assertThat(send.hasSideEffect(Tool.Effect.READ)).isTrue();
    assertThat(ApprovalPolicy.values())
        .filteredOn(policy -> policy.allows(Tool.Effect.READ, send))
        .containsExactly(ApprovalPolicy.ALL);
  }

  @Test
  void inputThatAJobDoesNotReadBlocksNeitherTheTurnNorTheJobsEnd() throws Exception {
    background("sleep 600");
    Tool.Action flood = prepare("job", "id", 1, "action", "send", "text", "x".repeat(500_000));
    flood.letGo().run();
    assertThat(flood.run(context).text()).endsWith("is running.");
    assertThatThrownBy(() -> run("job", "id", 1, "action", "send", "text", "more"))
        .hasMessageContaining("has not read");
    assertThat(job("stop")).endsWith("Stopped.");
  }

  /** Does not wait for the job's first output. */
  private void background(String command) throws ToolException {
    Tool.Action start = prepare("run_command", "command", command, "background", true);
    start.letGo().run();
    var unused = start.run(context);
  }

  private String job(String action) throws ToolException {
    return run("job", "id", 1, "action", action);
  }

  private String waitFor(String text) throws ToolException {
    return run("job", "id", 1, "action", "wait", "text", text);
  }
}
