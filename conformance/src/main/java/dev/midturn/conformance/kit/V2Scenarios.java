package dev.midturn.conformance.kit;

import static dev.midturn.conformance.kit.PromptTrial.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Frame;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.NotOffered;
import java.util.List;
import java.util.function.Supplier;

/**
 * Prompts in version 2 of ACP. P1 to P4 are what ACP requires, so they allow an agent to insert a
 * busy prompt at once or to hold it. P5 to P7 are midturn's own.
 */
final class V2Scenarios {
  private static final long CANCELLED = -32800;
  private static final long INVALID_PARAMS = -32602;

  private V2Scenarios() {}

  @Checks(Rule.P1)
  static void aPromptIsEchoedUnderItsIdAndItsWorkEndsIdle(PromptTrial trial) {
    Exchange first = trial.begin();
    Frame echo = trial.session().awaitEcho(trial.opening());
    trial.session().awaitUpdate("state_update", "running");
    first.say("ok");

    assertThat(stopReason(trial.session().awaitIdle(echo))).isEqualTo("end_turn");
  }

  @Checks(Rule.P1)
  static void promptsToABusySessionAreInsertedOnceAndInOrder(PromptTrial trial) {
    Exchange first = trial.begin();
    List<String> marks = List.of(trial.mark(), trial.mark());
    List<Call> calls = marks.stream().map(trial::hold).toList();
    first.say("ok");
    calls.forEach(Call::result);
    calls.forEach(trial::awaitEnd);

    assertThat(trial.probe().allText())
        .containsSubsequence(marks)
        .containsOnlyOnce(marks.get(0))
        .containsOnlyOnce(marks.get(1));
  }

  @Checks(Rule.P2)
  static void aRetryGetsTheFirstAnswerAndAddsNothing(PromptTrial trial) {
    Exchange first = trial.begin();
    String mark = trial.mark();
    Call original = trial.hold(mark);
    Call whileHeld = trial.hold(mark);
    first.say("ok");
    trial.awaitEnd(original);

    assertThat(List.of(idOf(whileHeld), idOf(trial.send(mark)))).containsOnly(idOf(original));
    assertThat(times(trial.probe(), mark)).isOne();
    assertThat(trial.session().client().frames().all())
        .as("frames of the agent's that show the key")
        .noneMatch(it -> it.is("session/update") && it.line().contains(PromptTrial.keyOf(mark)));
  }

  @Checks(value = Rule.P2, needsProcess = true)
  static void aKeyOutlivesItsProcess(PromptTrial trial) {
    String mark = trial.mark();
    Call original = trial.send(mark);
    trial.awaitEnd(original);
    trial.probe();
    trial.crash().result();

    assertThat(idOf(trial.send(mark))).isEqualTo(idOf(original));
    assertThat(times(trial.probe(), mark)).isOne();
  }

  @Checks(value = Rule.P2, needsProcess = true)
  static void aRetryOfABusyPromptAfterAKillIsInsertedOnce(PromptTrial trial) {
    trial.probe();
    trial.begin();
    String mark = trial.mark();
    trial.hold(mark);
    trial.crash().result();
    Call retry = trial.send(mark);
    retry.result();
    trial.awaitEnd(retry);

    assertThat(times(trial.probe(), mark)).isOne();
  }

  @Checks(Rule.P2)
  static void aKeyOfNoOrTooManyCharactersIsRefused(PromptTrial trial) {
    for (String key : List.of("", "k".repeat(256))) {
      assertThat(trial.session().prompt(trial.mark(), key).errorCode()).isEqualTo(INVALID_PARAMS);
    }
  }

  @Checks(Rule.P3)
  static void aCancelHandsBackWhatWasNotInsertedAndFreesItsKey(PromptTrial trial) {
    trial.begin();
    String mark = trial.mark();
    Call held = trial.hold(mark);
    trial.session().cancel();

    assertThat(stopReason(trial.session().awaitIdle(held.request()))).isEqualTo("cancelled");
    if (held.failed()) {
      assertThat(held.errorCode()).isEqualTo(CANCELLED);
      assertThat(times(trial.probe(), mark)).as("a prompt that got an error").isZero();
      trial.awaitEnd(trial.send(mark));
    }
    assertThat(times(trial.probe(), mark)).as("a prompt that got an id").isOne();
  }

  @Checks(Rule.P3)
  static void aCloseAnswersEveryPromptAndCanBeRepeated(PromptTrial trial) {
    trial.begin();
    Call held = trial.hold(trial.mark());
    trial.session().call("session/close").result();
    Call again = trial.session().call("session/close");

    assertThat(!held.failed() || held.errorCode() == CANCELLED).as(held.response().line()).isTrue();
    assertThat(!again.failed() || again.errorCode() == -32002).as(again.response().line()).isTrue();
  }

  @Checks(value = Rule.P4, needsProcess = true)
  static void aReplayKeepsItsIdsAndEndsWithAMarkerAndTheState(PromptTrial trial) {
    trial.probe();
    String message = idOf(trial.opening());
    trial.probe();
    Call resume = trial.crash();
    resume.result();

    assertThat(
            trial
                .session()
                .updates("user_message", "user_message_chunk", "replay_complete", "state_update"))
        .filteredOn(frame -> frame.index() < resume.response().index())
        .map(it -> it.update().get("messageId").textOr(it.update().get("sessionUpdate").text()))
        .containsSubsequence(message, "replay_complete", "state_update")
        .containsOnlyOnce("replay_complete");
  }

  @Checks(Rule.P4)
  static void withoutACursorThereIsOnlyTheStateAndAnUnknownOneIsRefused(PromptTrial trial) {
    trial.probe();
    AcpSession session = trial.session();
    session.call("session/close").result();
    Call resume = session.client().resume(session.id());
    resume.result();

    assertThat(
            session.updates(
                "user_message", "user_message_chunk", "replay_complete", "state_update"))
        .filteredOn(
            it -> it.index() > resume.request().index() && it.index() < resume.response().index())
        .allMatch(frame -> frame.update().get("sessionUpdate").is("state_update"))
        .last()
        .matches(frame -> frame.update().get("state").is("idle"));
    assertThat(
            session
                .client()
                .resume(session.id(), "replayFrom", Node.object("type", "_unknown"))
                .errorCode())
        .isEqualTo(INVALID_PARAMS);
  }

  @Checks(Rule.P5)
  static void aBusyPromptSteersTheRunningTask(PromptTrial trial) {
    Exchange first = trial.begin();
    String mark = trial.mark();
    Supplier<Exchange> steered = trial.expect(mark);
    trial.hold(mark);
    first.run("true");

    assertThat(steered.get().request().texts(ModelRequest.Role.ASSISTANT))
        .as("responses before the steer; an agent may cut the first one short")
        .hasSizeLessThan(2);
  }

  @Checks(Rule.P5)
  static void aBusyPromptHoldsACallThatHasNotStarted(PromptTrial trial) {
    Exchange unsteered = trial.begin();
    unsteered.run("echo ran > control");
    trial.awaitEnd(trial.opening());
    if (trial.stage().read("control").isEmpty()) {
      throw new NotOffered("a command does not run even with no steer");
    }
    Exchange first = trial.begin();
    ToolUse touch = first.shell("echo ran > ran");
    String mark = trial.mark();
    Call steer = trial.hold(mark);
    first.call(touch);
    steer.result();
    trial.awaitEnd(steer);

    assertThat(trial.stage().read("ran")).isEmpty();
  }

  @Checks(value = Rule.P6, needsProcess = true)
  static void aHeldPromptOutlivesAKillWithoutARetry(PromptTrial trial) {
    trial.probe();
    trial.begin();
    String mark = trial.mark();
    trial.hold(mark);
    trial.crash().result();
    trial.awaitEnd(trial.session().prompt("/queue resume"));

    assertThat(times(trial.probe(), mark)).as("after /queue resume").isOne();
    trial.send(mark).result();
    assertThat(times(trial.probe(), mark)).as("after a late retry").isOne();
  }

  @Checks(Rule.P6)
  static void aKeyThatIsUsedForOtherContentIsRefused(PromptTrial trial) {
    trial.awaitEnd(trial.session().prompt(trial.mark(), "key"));

    assertThat(trial.session().prompt(trial.mark(), "key").errorCode()).isEqualTo(INVALID_PARAMS);
  }

  @Checks(Rule.P7)
  static void aTurnThatFailsHandsBackWhatItHeld(PromptTrial trial) {
    Exchange first = trial.begin();
    String mark = trial.mark();
    Call held = trial.hold(mark);
    first.fail(400, "scripted failure");

    held.error();
    assertThat(stopReason(trial.session().awaitIdle(held.request()))).isEqualTo("error");
    assertThat(times(trial.probe(), mark)).isZero();
  }

  private static String idOf(Call prompt) {
    return prompt.result().get("messageId").text();
  }

  private static String stopReason(Frame idle) {
    return idle.update().get("stopReason").text();
  }
}
