package dev.midturn.conformance.kit;

import static dev.midturn.conformance.inbox.Fate.ACCEPTED;
import static dev.midturn.conformance.inbox.Fate.CONSUMED;
import static dev.midturn.conformance.inbox.Fate.REFUSED;
import static dev.midturn.conformance.kit.Rule.A1;
import static dev.midturn.conformance.kit.Rule.A2;
import static dev.midturn.conformance.kit.Rule.A3;
import static dev.midturn.conformance.kit.Rule.A4;
import static dev.midturn.conformance.kit.Rule.A5;
import static dev.midturn.conformance.kit.Rule.A6;
import static dev.midturn.conformance.kit.Rule.A7;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.harness.Question;
import dev.midturn.conformance.inbox.Inbox;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.inbox.QueueInbox;
import dev.midturn.conformance.inbox.ReceiptInbox;
import dev.midturn.conformance.inbox.ZcoderInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.model.ModelRequest.Role;
import java.util.List;
import java.util.stream.IntStream;

/** Rules A1 to A7. */
final class AdmissionScenarios {
  private AdmissionScenarios() {}

  @Checks(A1)
  static void aTurnIsOpenAsSoonAsItsPromptIsRead(Trial t, ReceiptInbox inbox) {
    assertThat(inbox.target()).isEmpty();
    Call turn = t.session().prompt("start");
    assertThat(inbox.target()).isPresent();
    t.next().say("done");
    turn.result();
    assertThat(inbox.target()).isEmpty();
  }

  @Checks(A1)
  static void aTurnKeepsItsIdThroughToolsAndFollowUps(Trial t, QueueInbox inbox) {
    Gate tool = t.beginSlowTool();
    Input input = inbox.followUp("F1");
    tool.open();
    Exchange last = t.answer(t.next());
    assertThat(inbox.target()).contains(input.target());
    t.finish(last);
  }

  @Checks(A2)
  static void inputAfterTheTurnIsRefused(Trial t, Inbox inbox) {
    Exchange first = t.begin();
    Input late = inbox.draft("late");
    t.finish(first);
    assertThat(inbox.submit(late)).isEqualTo(REFUSED);
    assertThat(t.probe().delivered("late")).isEmpty();
  }

  @Checks(A2)
  static void inputForAnEarlierTurnIsRefused(Trial t, ReceiptInbox inbox) {
    Exchange first = t.begin();
    Input stale = inbox.draft("stale");
    t.finish(first);
    Exchange second = t.begin("again");
    assertThat(inbox.submit(stale)).isEqualTo(REFUSED);
    t.finish(second);
  }

  @Checks(value = A2, needsProcess = true)
  static void inputSurvivesAKillStraightAfterItsReceipt(Trial t, QueueInbox inbox) {
    t.begin();
    Input input = inbox.steer("S1");
    t.crash();
    assertThat(inbox.pending()).containsExactly("S1");
    assertThat(t.probe().delivered("S1")).as("delivered with no resume").isEmpty();

    Exchange resumed = t.begin("/queue resume");
    assertThat(resumed.request().delivered("probe", "S1")).containsExactly("probe", "S1");
    t.finish(resumed);
    assertThat(inbox.submit(input)).isEqualTo(CONSUMED);
  }

  @Checks(A3)
  static void aRetryAddsNothingDuringOrAfterTheTurn(Trial t, ReceiptInbox inbox) {
    Exchange first = t.begin();
    Input input = inbox.steer("S1");
    assertThat(inbox.submit(input)).isEqualTo(ACCEPTED);
    Exchange second = t.answer(first);
    assertThat(inbox.submit(input)).isEqualTo(CONSUMED);
    t.finish(second);
    assertThat(inbox.submit(input)).isEqualTo(CONSUMED);
    assertThat(t.probe().delivered("S1")).containsExactly("S1");
  }

  @Checks(A3)
  static void theSameIdWithOtherTextIsAConflict(Trial t, ReceiptInbox inbox) {
    Exchange first = t.begin();
    Input input = inbox.steer("S1");
    assertThat(inbox.submit(input.withText("S2"))).isEqualTo(REFUSED);
    assertThat(t.answer(first).request().delivered("S1", "S2")).containsExactly("S1");
  }

  @Checks(A3)
  static void theSameIdWithAnotherModeOrTurnIsAConflict(Trial t, QueueInbox inbox) {
    Exchange first = t.begin();
    // It is stored as a follow-up, but a retry is compared with the mode that was asked for.
    Input input = inbox.steer("!true");
    assertThat(inbox.submit(input)).isEqualTo(ACCEPTED);
    assertThat(inbox.submit(input.withMode(Input.Mode.FOLLOW_UP))).isEqualTo(REFUSED);
    t.finish(first);
    t.begin("again");
    assertThat(inbox.submit(input.withTarget(inbox.target().orElseThrow()))).isEqualTo(REFUSED);
  }

  @Checks(A4)
  static void textIsDeliveredByteForByteAndNeverEmpty(Trial t, Inbox inbox) {
    String text =
        "  café 日本 😀 \"quoted\" 'x'); DROP TABLE input;-- \\n $(id) <b>&\t\r\n\u2028line two\n ";
    Exchange first = t.begin();
    assertThat(inbox.submit(inbox.draft(""))).isEqualTo(REFUSED);
    inbox.steer(text);
    assertThat(t.answer(first).shape()).containsExactly("user:start", "assistant", "user:" + text);
  }

  @Checks(A4)
  static void aSessionHolds100PendingInputsAndOnlyZcoderLimitsReceipts(Trial t, QueueInbox inbox) {
    t.begin();
    List<Input> held = IntStream.range(0, 100).mapToObj(i -> inbox.followUp("F" + i)).toList();
    assertThat(inbox.submit(inbox.draft("too many"))).isEqualTo(REFUSED);
    assertThat(inbox.submit(held.get(0))).as("a retry at the limit").isEqualTo(ACCEPTED);
    assertThat(inbox.pending()).isEqualTo(held.stream().map(Input::text).toList());

    held.forEach(input -> inbox.drop(input).result());
    for (int i = 100; i < 1000; i++) {
      inbox.drop(inbox.followUp("F" + i)).result();
    }
    assertThat(inbox.submit(inbox.draft("the 1,001st")))
        .isEqualTo(inbox instanceof ZcoderInbox ? REFUSED : ACCEPTED);
  }

  @Checks(A5)
  static void inputCutsNoResponseAndSkipsNoToolCall(Trial t, ReceiptInbox inbox) {
    Exchange first = t.begin().stream("one ");
    inbox.steer("S1");
    first.stream("two").call(first.shell("echo a > a"), first.shell("echo b > b"));

    ModelRequest second = t.next().request();
    assertThat(second.shape())
        .containsExactly("user:start", "assistant", "tool", "tool", "user:S1");
    assertThat(second.texts(Role.ASSISTANT)).containsExactly("one two");
    assertThat(t.stage().read("a") + t.stage().read("b")).isEqualTo("a\nb\n");
    assertThat(second.system()).isEqualTo(first.request().system());
    assertThat(second.tools()).isEqualTo(first.request().tools());
  }

  @Checks(A5)
  static void inputDoesNotAnswerAPermissionRequest(Trial t, Inbox inbox) {
    Question question = t.beginQuestion("echo x > ran");
    inbox.steer("allow");
    question.reject();
    Exchange second = t.next();
    assertThat(second.shape()).containsExactly("user:start", "assistant", "tool", "user:allow");
    t.finish(second);
    assertThat(t.stage().read("ran")).isEmpty();
  }

  @Checks(A6)
  static void aPlainPromptToABusySessionIsRefused(Trial t) {
    Exchange first = t.begin();
    Call second = t.session().prompt("second");
    assertThat(second.failed()).as("the second prompt is refused").isTrue();
    t.finish(first);
    assertThat(t.probe().allText()).doesNotContain("second");
  }

  @Checks(A6)
  static void aPromptWithStreamingBehaviorIsInputAnsweredWithTheTurn(Trial t, MidturnInbox inbox) {
    Exchange first = t.begin();
    Call followUp = inbox.prompt("F1", "followUp");
    Call steer = inbox.prompt("S1", "steer");
    assertThat(inbox.pending()).containsExactly("F1", "S1");

    Exchange third = t.answer(t.answer(first));
    assertThat(third.shape())
        .containsExactly("user:start", "assistant", "user:S1", "assistant", "user:F1");
    assertThat(steer.answered()).isFalse();
    t.finish(third);
    assertThat(List.of(steer.stopReason(), followUp.stopReason())).containsOnly("end_turn");
    assertThat(t.session().echoes()).as("echoes of text that the client drew").isEmpty();
  }

  @Checks(A6)
  static void aQueuedPromptThatIsNotConsumedAnswersCancelled(Trial t, MidturnInbox inbox) {
    Exchange first = t.begin();
    Call cleared = inbox.prompt("S1", "steer");
    inbox.clear();
    assertThat(cleared.stopReason()).isEqualTo("cancelled");

    Call parked = inbox.prompt("S2", "steer");
    assertThat(inbox.pending()).containsExactly("S2");
    first.fail(400, "scripted failure");
    assertThat(parked.stopReason()).isEqualTo("cancelled");
  }

  @Checks(value = A7, needsProcess = true)
  static void aTurnWhoseOwnerDiedIsNotOpen(Trial t, ReceiptInbox inbox) {
    t.begin();
    Input input = inbox.draft("S1");
    t.crash();
    assertThat(inbox.target()).isEmpty();
    assertThat(inbox.submit(input)).isEqualTo(REFUSED);
  }
}
