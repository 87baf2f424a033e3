package dev.midturn.it.headless;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.it.BlackBox;
import org.junit.jupiter.api.Test;

/** What {@code midturn run} does with stdin when it is told nothing about it. */
class PipedInputIT extends BlackBox {
  @Test
  void pipedTextJoinsThePrompt() {
    Child run = run("Review this");
    run.writeLine("a diff");
    run.closeInput();

    Exchange first = model.next();
    first.say("Fine.");

    assertThat(first.shape()).containsExactly("user:Review this\n\na diff\n");
    assertThat(run.awaitEnd()).isZero();
  }

  @Test
  void aStdinThatStaysOpenAndSilentDoesNotHangTheRun() {
    Child run = run("Hello");

    model.next().say("Hi.");

    assertThat(run.awaitEnd()).isZero();
    assertThat(run.output()).isEqualTo("Hi.\n");
  }

  @Test
  void textThatComesLateStillReachesTheModel() {
    Child run = run("Review this");
    model.next();
    run.writeLine("a slow diff");
    run.closeInput();

    Exchange second = model.next();
    second.say("Fine.");

    assertThat(second.shape()).last().asString().endsWith("a slow diff\n");
    assertThat(run.awaitEnd()).isZero();
  }

  @Test
  void textThatTheModelNeverGotFailsTheRun() {
    Child run = run("Review this");
    Exchange first = model.next();
    run.writeLine("half a diff ".repeat(100_000)); // More than a pipe holds, so it has been read.
    first.say("There is nothing to review.");

    assertThat(run.awaitEnd()).isOne();
    assertThat(run.errors()).contains("did not get all of the text on stdin");
  }

  @Test
  void pipedTextNeverBecomesPartOfACommand() {
    Child run = run("!echo one");
    run.writeLine("echo two > ran");
    run.closeInput();

    assertThat(run.awaitEnd()).isZero();
    assertThat(stage.read("ran")).isEmpty();
  }

  @Test
  void inputThatTheHeapCannotHoldIsRefusedInPlainWords() {
    stage.environment().put("MIDTURN_JAVA_OPTS", "-Xmx96m");
    String large = "x".repeat(30 << 20);
    Child run = run("Review this");
    run.writeLine(large);
    AcpSession session = session();

    assertThat(session.prompt(large).error().get("message").text()).contains("-Xmx");
    assertThat(run.awaitEnd()).isEqualTo(4);
    assertThat(run.errors()).contains("-Xmx").doesNotContain("Exception");

    Call largest = session.prompt("x".repeat((7 << 20) - 1_000));
    model.next().say("Read.");
    assertThat(largest.result().get("stopReason").text()).isEqualTo("end_turn");
  }

  private Child run(String prompt) {
    return stage.spawn(Midturn.onModel(stage, "run", "--approve", "all", "-p", prompt));
  }
}
