package dev.midturn.conformance.kit;

import static dev.midturn.conformance.inbox.Fate.ACCEPTED;
import static dev.midturn.conformance.inbox.Fate.CONSUMED;
import static dev.midturn.conformance.inbox.Fate.DISCARDED;
import static dev.midturn.conformance.inbox.Fate.REFUSED;
import static dev.midturn.conformance.kit.Rule.S4;
import static dev.midturn.conformance.kit.Rule.S5;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.inbox.QueueInbox;
import dev.midturn.conformance.inbox.TansrInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Node;
import java.util.List;

/** Parked input and the ways to deal with it: rules S4 and S5. */
final class RecoveryScenarios {
  private RecoveryScenarios() {}

  @Checks(S4)
  static void parkedInputNeverRunsByItselfAndHoldsNothingBack(Trial t, QueueInbox inbox) {
    t.begin();
    inbox.steer("S1");
    inbox.followUp("!echo x >> f");
    t.cancel();

    Exchange first = t.begin("again");
    inbox.steer("S2");
    Exchange second = t.answer(first);
    assertThat(second.request().delivered("S1", "S2")).containsExactly("S2");
    t.finish(second);
    assertThat(inbox.pending()).containsExactly("S1", "!echo x >> f");
    assertThat(t.stage().read("f")).isEmpty();
  }

  @Checks(value = S4, needsProcess = true)
  static void theUserIsToldHowManyInputsWaitThenAndOnLoad(Trial t, MidturnInbox inbox) {
    t.begin();
    List.of("one", "two", "three").forEach(inbox::followUp);
    t.cancel();
    assertThat(t.session().saidDuring(t.turn())).contains("3", "/queue resume");
    t.crash();
    t.session().awaitUpdate("agent_message_chunk", "/queue resume");
    assertThat(t.session().said()).contains("3");
  }

  @Checks(S4)
  static void aModelErrorParksInput(Trial t, QueueInbox inbox) {
    Exchange first = t.begin();
    Input input = inbox.steer("S1");
    first.fail(400, "scripted failure");
    t.turn().response();
    assertThat(inbox.target()).isEmpty();
    assertThat(inbox.status(input)).isEqualTo(ACCEPTED);
    assertThat(t.probe().delivered("S1")).isEmpty();
  }

  @Checks(S4)
  static void strictInputIsDiscardedWithItsTurn(Trial t, TansrInbox inbox) {
    t.begin();
    Input input = inbox.steer("S1");
    t.cancel();
    assertThat(inbox.status(input)).isEqualTo(DISCARDED);
    assertThat(inbox.receipt(input).get("reason").text()).isEqualTo("aborted_streaming");
    assertThat(t.probe().delivered("S1")).isEmpty();
  }

  @Checks(S5)
  static void resumeDeliversParkedInputOneTaskEachInArrivalOrder(Trial t, QueueInbox inbox) {
    t.begin();
    Input oldest = inbox.followUp("F1");
    List.of("S1", "S2").forEach(inbox::steer);
    t.cancel();

    Exchange first = t.begin("/queue resume");
    assertThat(first.request().delivered("F1", "S1", "S2", "/queue resume")).containsExactly("F1");
    Exchange third = t.answer(t.answer(first));
    assertThat(third.shape()).endsWith("user:F1", "assistant", "user:S1", "assistant", "user:S2");
    t.finish(third);
    assertThat(inbox.submit(oldest))
        .as("a retry under the turn that admitted it")
        .isEqualTo(CONSUMED);
  }

  @Checks(S5)
  static void dropCanBeRepeatedButCannotUndoConsumption(Trial t, QueueInbox inbox) {
    Exchange first = t.begin();
    Input dropped = inbox.steer("S1");
    Input kept = inbox.steer("S2");
    Node receipt = inbox.drop(dropped).result();
    assertThat(inbox.drop(dropped).result()).isEqualTo(receipt);
    assertThat(inbox.status(dropped)).isEqualTo(DISCARDED);
    assertThat(inbox.submit(dropped)).isEqualTo(DISCARDED);

    assertThat(t.answer(first).request().delivered("S1", "S2")).containsExactly("S2");
    assertThat(inbox.fate(inbox.drop(kept))).isEqualTo(REFUSED);
  }

  @Checks(S5)
  static void clearThenCancelReturnsTheTextsAndLeavesNothing(Trial t, MidturnInbox inbox) {
    t.beginSlowTool();
    inbox.steer("S1");
    inbox.followUp("F1");
    Node removed = inbox.clear();
    t.cancel();
    assertThat(removed.get("steering").texts("text")).containsExactly("S1");
    assertThat(removed.get("followUp").texts("text")).containsExactly("F1");
    assertThat(inbox.pending()).isEmpty();
    assertThat(t.probe().delivered("S1", "F1")).isEmpty();
  }

  @Checks(S5)
  static void theQueueCommandsListDropAndClearParkedInput(Trial t, MidturnInbox inbox) {
    t.begin();
    Input steer = inbox.steer("S1");
    Input followUp = inbox.followUp("F1");
    t.cancel();
    assertThat(t.session().ask("/queue"))
        .containsSubsequence(steer.id(), "steer", "S1", followUp.id(), "follow", "F1");
    t.session().ask("/queue drop " + steer.id());
    assertThat(inbox.pending()).containsExactly("F1");
    assertThat(t.session().ask("/queue clear")).contains("F1");
    assertThat(inbox.status(followUp)).isEqualTo(DISCARDED);
  }

  @Checks(S5)
  static void resumeWithNothingParkedAsksAgainOnlyIfAMessageIsUnanswered(
      Trial t, MidturnInbox inbox) {
    Exchange first = t.begin();
    inbox.steer("S1");
    Exchange unanswered = t.answer(first);
    t.cancel();
    assertThat(t.session().saidDuring(t.turn()))
        .as("the notice of unanswered input")
        .contains("/queue resume");

    Exchange again = t.begin("/queue resume");
    assertThat(again.shape()).isEqualTo(unanswered.shape());
    t.finish(again);
    assertThat(t.session().ask("/queue resume")).isNotBlank();
    assertThat(t.stage().model().waiting()).isZero();
  }
}
