package dev.midturn.conformance.kit;

import static dev.midturn.conformance.kit.Rule.H1;
import static dev.midturn.conformance.kit.Rule.H2;
import static dev.midturn.conformance.kit.Rule.H3;
import static dev.midturn.conformance.kit.Rule.H4;
import static dev.midturn.conformance.kit.Rule.H5;
import static dev.midturn.conformance.kit.Rule.H6;
import static dev.midturn.conformance.kit.Rule.H7;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.harness.Question;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.inbox.SteeringInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest.Role;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Wait;

/** Steers that hold calls, or cut in at once: rules H1 to H7. */
final class TimingScenarios {
  private static final String PUSH = "echo pushed >> remote";
  private static final ToolUse RELEASE = ToolUse.of("run_held");

  private TimingScenarios() {}

  @Checks(H1)
  static void aSteerDuringOneCallHoldsTheNext(Trial t, MidturnInbox inbox) {
    Gate tests = beginTestsAndPush(t);
    inbox.steer("do not push", "hold");
    assertPushIsHeld(t, tests);
  }

  @Checks(H1)
  static void aTypedSteerHoldsByDefault(Trial t, SteeringInbox inbox) {
    Gate tests = beginTestsAndPush(t);
    inbox.steer("do not push");
    assertPushIsHeld(t, tests);
  }

  @Checks(H2)
  static void aDroppedSteerOrOneBehindACommandHoldsNothing(Trial t, MidturnInbox inbox) {
    Exchange first = beginWithHolding(t);
    t.session()
        .call("_midturn/input/drop", "inputId", inbox.steer("dropped", "hold").get("inputId"))
        .result();
    inbox.followUp("!true");
    inbox.steer("behind", "hold");
    first.run(PUSH);
    assertThat(t.next().shape()).containsExactly("user:start", "assistant", "tool");
    assertThat(t.stage().read("remote")).isEqualTo("pushed\n");
  }

  @Checks(H3)
  static void aHeldRowIsNeitherDoneNorFailed(Trial t, MidturnInbox inbox) {
    assertThat(holdAPush(t, inbox).request().texts(Role.TOOL))
        .singleElement()
        .asString()
        .containsIgnoringCase("held");
    t.session().awaitUpdate("user_message_chunk", "wait");
    assertThat(t.session().updates("tool_call", "tool_call_update"))
        .allMatch(row -> row.update().get("status").is("pending"))
        .anyMatch(row -> row.line().contains("Held"));
  }

  @Checks(H4)
  static void aReleasedCallRunsOnceWithItsApproval(Trial t, MidturnInbox inbox) {
    Exchange second = holdAPush(t, inbox);
    t.client().holdQuestions();
    second.call(RELEASE, RELEASE);
    Question question = t.client().nextQuestion();
    assertThat(t.stage().read("remote")).isEmpty();
    question.allow();
    assertThat(t.next().request().tools()).isEqualTo(second.request().tools());
    assertThat(t.stage().read("remote")).isEqualTo("pushed\n");
  }

  @Checks(value = H5, needsProcess = true)
  static void heldCallsLapseOnARestart(Trial t, MidturnInbox inbox) {
    holdAPush(t, inbox);
    t.crash();
    t.begin("go on").call(RELEASE);
    t.finish(t.next());
    assertThat(t.stage().read("remote")).isEmpty();
  }

  @Checks(H6)
  static void aSteerWithdrawsAQuestionAndALateApprovalRunsNothing(Trial t, MidturnInbox inbox) {
    Question question = t.beginQuestion(PUSH);
    inbox.steer("open a pull request instead", "hold");
    Exchange second = t.next();
    assertThat(second.shape()).endsWith("tool", "user:open a pull request instead");
    t.client().frames().await("the question's withdrawal", frame -> frame.is("$/cancel_request"));
    question.allow();
    t.finish(second);
    assertThat(t.stage().read("remote")).isEmpty();
  }

  @Checks(H7)
  static void anUrgentSteerEndsTheResponseAndItsCallNeverRuns(Trial t, MidturnInbox inbox) {
    Exchange first = beginWithHolding(t).stream("I will push");
    t.session().awaitUpdate("agent_message_chunk", "I will push");
    inbox.steer("stop", "now");
    Exchange second = t.next();
    first.run(PUSH);
    assertThat(second.shape()).containsExactly("user:start", "assistant", "user:stop");
    assertThat(second.request().texts(Role.ASSISTANT)).containsExactly("I will push");
    t.finish(second);
    assertThat(t.stage().read("remote")).isEmpty();
  }

  @Checks(H7)
  static void anUrgentSteerLeavesTheCommandRunningAsAJob(Trial t, MidturnInbox inbox) {
    Gate tests = beginTestsAndPush(t);
    inbox.steer("look at this", "now");
    Exchange second = t.next();
    assertThat(second.shape()).endsWith("tool", "tool", "user:look at this");
    assertThat(second.request().texts(Role.TOOL).get(0)).containsIgnoringCase("job");
    tests.open();
    Wait.until("the command to finish", () -> t.stage().read("tested").equals("ok\n"));
    assertThat(t.stage().read("remote")).isEmpty();
  }

  private static Exchange beginWithHolding(Trial t) {
    Exchange first = t.begin();
    t.require(first.request().tools().containsKey(RELEASE.name()), "there is no run_held tool");
    return first;
  }

  private static Gate beginTestsAndPush(Trial t) {
    Gate tests = t.stage().gate();
    Exchange first = beginWithHolding(t);
    first.call(first.shell(tests.command() + "; echo ok > tested"), first.shell(PUSH));
    tests.awaitEntered();
    return tests;
  }

  private static void assertPushIsHeld(Trial t, Gate tests) {
    tests.open();
    Exchange second = t.next();
    assertThat(second.shape())
        .containsExactly("user:start", "assistant", "tool", "tool", "user:do not push");
    assertThat(second.request().texts(Role.TOOL).get(0)).contains(Gate.OUTPUT);
    t.finish(second);
    assertThat(t.stage().read("remote")).isEmpty();
  }

  @CanIgnoreReturnValue
  private static Exchange holdAPush(Trial t, MidturnInbox inbox) {
    Exchange first = beginWithHolding(t);
    inbox.steer("wait", "hold");
    first.run(PUSH);
    return t.next();
  }
}
