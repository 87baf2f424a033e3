package dev.midturn.conformance.kit;

import static dev.midturn.conformance.inbox.Fate.ACCEPTED;
import static dev.midturn.conformance.inbox.Fate.CONSUMED;
import static dev.midturn.conformance.inbox.Fate.DISCARDED;
import static dev.midturn.conformance.inbox.Fate.REFUSED;
import static dev.midturn.conformance.kit.Rule.D10;
import static dev.midturn.conformance.kit.Rule.D5;
import static dev.midturn.conformance.kit.Rule.S6;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.harness.Question;
import dev.midturn.conformance.inbox.Inbox;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.inbox.QueueInbox;
import dev.midturn.conformance.inbox.SteeringInbox;
import dev.midturn.conformance.inbox.TansrInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Wait;

/** Shell and slash commands: rules D5, D10 and S6. */
final class CommandScenarios {
  private static final String APPEND = "!echo x >> f";

  private CommandScenarios() {}

  @Checks(D5)
  static void aShellCommandIsABarrier(Trial t, QueueInbox inbox) {
    Exchange first = t.begin();
    inbox.followUp("F1");
    inbox.steer("!echo x >> f; echo $((6 * 7000)); exit 93");
    inbox.steer("S1");

    Exchange second = t.answer(first);
    assertThat(second.shape()).containsExactly("user:start", "assistant", "user:F1");
    assertThat(t.stage().read("f")).isEmpty();
    Exchange third = t.answer(second);
    assertThat(third.request().last().text()).isEqualTo("S1");
    assertThat(third.request().allText())
        .containsSubsequence("F1", "42000", "S1")
        .containsSubsequence("93", "93");
    t.finish(third);
    assertThat(t.stage().read("f")).isEqualTo("x\n");
  }

  @Checks(D5)
  static void aShellCommandMakesNoModelRequest(Trial t, QueueInbox inbox) {
    t.session().ask("!echo $((6 * 7000))");
    Exchange first = t.begin();
    assertThat(first.request().allText()).containsSubsequence("42000", "start");
    Input input = inbox.followUp(APPEND);
    t.finish(first);
    assertThat(t.stage().read("f")).isEqualTo("x\n");
    assertThat(inbox.status(input)).isEqualTo(CONSUMED);
  }

  @Checks(D5)
  static void aDeniedShellCommandDoesNotFailTheTurn(Trial t, QueueInbox inbox) {
    Input command = queueBehindAQuestion(t, inbox);
    t.client().nextQuestion().reject();
    assertThat(t.turn().stopReason()).isEqualTo("end_turn");
    assertThat(inbox.status(command)).isEqualTo(CONSUMED);
    assertThat(t.stage().read("f")).isEmpty();
  }

  @Checks(D5)
  static void commandsAreOnlyTextThroughTansr(Trial t, TansrInbox inbox) {
    commandsAreOnlyText(t, inbox);
  }

  @Checks(D5)
  static void commandsAreOnlyTextThroughSteering(Trial t, SteeringInbox inbox) {
    commandsAreOnlyText(t, inbox);
  }

  private static void commandsAreOnlyText(Trial t, Inbox inbox) {
    Exchange first = t.begin();
    inbox.steer(APPEND);
    Exchange second = t.answer(first);
    assertThat(second.shape()).endsWith("user:" + APPEND);
    inbox.steer("/queue");
    assertThat(t.answer(second).shape()).endsWith("user:/queue");
    assertThat(t.stage().read("f")).isEmpty();
  }

  @Checks(D10)
  static void aSlashCommandIsRefusedAsInputButAPathIsText(Trial t, QueueInbox inbox) {
    Exchange first = t.begin();
    assertThat(inbox.submit(inbox.draft("/queue"))).isEqualTo(REFUSED);
    assertThat(inbox.submit(inbox.draft("/status").withMode(Input.Mode.FOLLOW_UP)))
        .isEqualTo(REFUSED);
    inbox.steer("/usr/bin is missing");
    assertThat(t.answer(first).shape())
        .containsExactly("user:start", "assistant", "user:/usr/bin is missing");
  }

  @Checks(D10)
  static void someSlashCommandsAnswerAtOnceDuringATurn(Trial t, MidturnInbox inbox) {
    Exchange first = t.begin();
    Input dropped = inbox.steer("S1");
    inbox.followUp("F1");
    assertThat(t.session().ask("/status")).contains(dropped.target().text());
    assertThat(t.session().ask("/queue")).contains("S1", "F1");
    t.session().ask("/queue drop " + dropped.id());
    assertThat(t.session().ask("/queue clear")).contains("F1").doesNotContain("S1");
    assertThat(t.session().prompt("/queue resume").failed())
        .as("resume during a turn is refused")
        .isTrue();
    t.finish(first);
    assertThat(t.probe().shape()).containsExactly("user:start", "assistant", "user:probe");
  }

  @Checks(value = S6, needsProcess = true)
  static void aShellCommandKilledHalfwayNeverRunsAgain(Trial t, QueueInbox inbox) {
    Input command = queueAndEnter(t, inbox);
    t.crash();
    t.stage().model().agree();
    t.session().ask("/queue resume");
    assertThat(t.session().said()).containsIgnoringCase("interrupt");
    assertThat(inbox.status(command)).isEqualTo(CONSUMED);
    assertThat(t.stage().read("f")).isEqualTo("x\n");
  }

  @Checks(S6)
  static void aClaimedCommandCannotBeDroppedAndACancelConsumesIt(Trial t, QueueInbox inbox) {
    Input command = queueAndEnter(t, inbox);
    assertThat(inbox.status(command)).isEqualTo(ACCEPTED);
    assertThat(inbox.fate(inbox.drop(command))).isEqualTo(REFUSED);
    t.cancel();
    assertThat(inbox.status(command)).isEqualTo(CONSUMED);
    assertThat(t.probe().allText()).contains("echo x >> f");
  }

  @Checks(S6)
  static void aCommandDroppedDuringItsApprovalDoesNotRun(Trial t, QueueInbox inbox) {
    Input command = queueBehindAQuestion(t, inbox);
    assertThat(inbox.fate(inbox.drop(command))).isEqualTo(DISCARDED);
    t.client().nextQuestion().allow();
    assertThat(t.turn().stopReason()).isEqualTo("end_turn");
    assertThat(t.stage().read("f")).isEmpty();
  }

  @Checks(S6)
  static void aCancelDuringApprovalParksTheCommand(Trial t, QueueInbox inbox) {
    queueBehindAQuestion(t, inbox);
    t.cancel();
    assertThat(inbox.pending()).containsExactly(APPEND);
    Call resumed = t.session().prompt("/queue resume");
    Question withdrawn = t.client().nextQuestion();
    withdrawn.allow();
    t.client().nextQuestion().allow();
    resumed.result();
    assertThat(t.stage().read("f")).isEqualTo("x\n");
  }

  @Checks(value = S6, needsProcess = true)
  static void aToolCallKilledHalfwayGetsAResultAndNeverRunsAgain(Trial t) {
    Gate gate = t.stage().gate();
    Exchange first = t.begin();
    first.run("echo x >> f; " + gate.command());
    gate.awaitEntered();
    t.crash();
    assertThat(t.probe().shape()).containsSubsequence("assistant", "tool");
    assertThat(t.stage().read("f")).isEqualTo("x\n");
  }

  /** Queues {@link #APPEND} and ends the task, so that the command waits for permission. */
  private static Input queueBehindAQuestion(Trial t, QueueInbox inbox) {
    t.client().holdQuestions();
    Exchange first = t.begin();
    Input command = inbox.followUp(APPEND);
    first.say("ok");
    Wait.until("a permission request", () -> t.client().questionsHeld() > 0 || t.turn().answered());
    t.require(t.client().questionsHeld() > 0, "the agent runs commands without asking");
    return command;
  }

  /** Queues a command that appends and then blocks, and lets it get that far. */
  private static Input queueAndEnter(Trial t, QueueInbox inbox) {
    Gate gate = t.stage().gate();
    Exchange first = t.begin();
    Input command = inbox.followUp(APPEND + "; " + gate.command());
    first.say("ok");
    gate.awaitEntered();
    return command;
  }
}
