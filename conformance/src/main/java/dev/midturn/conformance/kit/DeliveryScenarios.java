package dev.midturn.conformance.kit;

import static dev.midturn.conformance.inbox.Fate.ACCEPTED;
import static dev.midturn.conformance.inbox.Fate.CONSUMED;
import static dev.midturn.conformance.inbox.Fate.REFUSED;
import static dev.midturn.conformance.kit.Rule.D1;
import static dev.midturn.conformance.kit.Rule.D2;
import static dev.midturn.conformance.kit.Rule.D3;
import static dev.midturn.conformance.kit.Rule.D4;
import static dev.midturn.conformance.kit.Rule.D6;
import static dev.midturn.conformance.kit.Rule.D7;
import static dev.midturn.conformance.kit.Rule.D8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Frame;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.inbox.Inbox;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.inbox.QueueInbox;
import dev.midturn.conformance.inbox.ReceiptInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.NotOffered;
import dev.midturn.conformance.support.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Rules D1 to D8, but for shell commands. */
final class DeliveryScenarios {
  private static final int RACES = 300;
  private static final int STEPS_TO_FIND_A_BUDGET = 500;

  private DeliveryScenarios() {}

  @Checks(D1)
  static void aSteerLandsAfterTheToolResult(Trial t, Inbox inbox) {
    Gate tool = t.beginSlowTool();
    inbox.steer("change direction");
    tool.open();
    Exchange second = t.next();
    assertThat(second.shape())
        .containsExactly("user:start", "assistant", "tool", "user:change direction");
    t.finish(second);
  }

  @Checks(D1)
  static void aSteerKeepsTheTurnGoingAfterAFinalAnswer(Trial t, Inbox inbox) {
    Exchange first = t.begin();
    inbox.steer("S1");
    Exchange second = t.answer(first);
    assertThat(second.shape()).containsExactly("user:start", "assistant", "user:S1");
    t.finish(second);
  }

  @Checks(D2)
  static void aFollowUpWaitsForTheEndOfTheTask(Trial t, QueueInbox inbox) {
    Gate tool = t.beginSlowTool();
    Input input = inbox.followUp("F1");
    tool.open();
    Exchange second = t.next();
    assertThat(second.shape()).containsExactly("user:start", "assistant", "tool");
    assertThat(inbox.status(input)).isEqualTo(ACCEPTED);
    Exchange third = t.answer(second);
    assertThat(third.shape()).endsWith("tool", "assistant", "user:F1");
    t.finish(third);
  }

  @Checks(D3)
  static void aSteerGoesBeforeAnOlderFollowUp(Trial t, QueueInbox inbox) {
    Gate tool = t.beginSlowTool();
    inbox.followUp("F1");
    inbox.steer("S1");
    tool.open();
    Exchange second = t.next();
    assertThat(second.shape()).containsExactly("user:start", "assistant", "tool", "user:S1");
    Exchange third = t.answer(second);
    assertThat(third.shape()).endsWith("user:S1", "assistant", "user:F1");
    t.finish(third);
    assertThat(t.session().echoes()).containsExactly("S1", "F1");
    assertThat(t.session().updates("user_message_chunk", "agent_message_chunk", "tool_call_update"))
        .as("updates, which all come before the prompt's result")
        .allMatch(update -> update.index() < t.turn().response().index());
  }

  @Checks(D3)
  static void steersKeepTheirArrivalOrder(Trial t, Inbox inbox) {
    Exchange first = t.begin();
    List.of("S1", "S2", "S3", "S4").forEach(inbox::steer);
    t.stage().model().agree();
    first.say("ok");
    t.turn().result();
    assertThat(t.stage().model().lastRequest().delivered("S1", "S2", "S3", "S4"))
        .containsExactly("S1", "S2", "S3", "S4");
  }

  @Checks(D4)
  static void byDefaultSteersGoTogetherAndFollowUpsOneAtATime(Trial t, MidturnInbox inbox) {
    Exchange second = t.answer(beginWithTwoOfEach(t, inbox));
    assertThat(second.shape()).endsWith("assistant", "user:S1", "user:S2");
    Exchange third = t.answer(second);
    assertThat(third.shape()).endsWith("assistant", "user:F1");
    assertThat(t.answer(third).shape()).endsWith("assistant", "user:F2");
  }

  @Checks(D4)
  static void bothModesCanBeChangedDuringATurn(Trial t, MidturnInbox inbox) {
    Exchange first = beginWithTwoOfEach(t, inbox);
    t.session().configure("steeringMode", "one-at-a-time").result();
    t.session().configure("followUpMode", "all").result();
    Exchange second = t.answer(first);
    assertThat(second.shape()).endsWith("assistant", "user:S1");
    Exchange third = t.answer(second);
    assertThat(third.shape()).endsWith("assistant", "user:S2");
    assertThat(t.answer(third).shape()).endsWith("assistant", "user:F1", "user:F2");
  }

  private static Exchange beginWithTwoOfEach(Trial t, QueueInbox inbox) {
    Exchange first = t.begin();
    List.of("F1", "F2").forEach(inbox::followUp);
    List.of("S1", "S2").forEach(inbox::steer);
    return first;
  }

  @Checks(D6)
  static void inputEntersHistoryOnceAndRequestsOnlyGrow(Trial t, Inbox inbox) {
    Exchange first = t.begin();
    Input input = inbox.steer("S1");
    Exchange second = t.answer(first);
    assertThat(second.request().body().toString())
        .as("what the model sees")
        .doesNotContain(input.id());
    t.finish(second);

    ModelRequest third = t.probe();
    assertThat(third.delivered("S1")).containsExactly("S1");
    assertThat(third.messages())
        .containsSequence(second.request().messages())
        .startsWith(first.request().last());
  }

  @Checks(D6)
  static void consumedInputIsMarkedAndEchoedOnce(Trial t, ReceiptInbox inbox) {
    Exchange first = t.begin();
    Input input = inbox.steer("S1");
    assertThat(inbox.status(input)).isEqualTo(ACCEPTED);
    assertThat(t.session().echoes()).isEmpty();
    Exchange second = t.answer(first);
    t.session().awaitUpdate("user_message_chunk", "S1");
    assertThat(inbox.status(input)).isEqualTo(CONSUMED);
    t.finish(second);
    assertThat(t.session().echoes()).containsExactly("S1");
  }

  @Checks(D6)
  static void eachQueueUpdateCarriesTheWholeQueue(Trial t, MidturnInbox inbox) {
    Exchange first = t.begin();
    inbox.steer("S1");
    inbox.followUp("F1");
    t.finish(t.answer(t.answer(first)));

    List<String> states = new ArrayList<>();
    for (Frame frame : t.client().frames().all()) {
      if (frame.is("_midturn/queue_update")) {
        Node queue = frame.params();
        String turn = queue.get("turnId").isNull() ? "closed" : "open";
        states.add(
            turn + queue.get("steering").texts("text") + queue.get("followUp").texts("text"));
      }
    }
    assertThat(states)
        .containsSubsequence("open[][]", "open[S1][]", "open[S1][F1]", "open[][F1]", "open[][]")
        .endsWith("closed[][]");
  }

  /** Each round moves the submission towards the moment at which the turn closes. */
  @Checks(D7)
  static void inputRacedAgainstTheEndOfATurnIsDeliveredOrRefused(Trial t, Inbox inbox) {
    t.stage()
        .model()
        .script(request -> request.last().text().startsWith("R"), exchange -> exchange.say("ok"));
    List<String> accepted = new ArrayList<>();
    long lateByNanos = 0;
    long stride = 4_000_000;
    for (int round = 0; round < RACES; round++) {
      Exchange last = t.begin();
      Input input = inbox.draft("R" + round);
      boolean admitted = inbox.fate(race(last, () -> inbox.send(input), lateByNanos)) != REFUSED;
      assertThat(t.turn().stopReason()).isEqualTo("end_turn");
      assertThat(t.stage().model().lastRequest().delivered(input.text()))
          .as("%s input in the turn's last request", admitted ? "accepted" : "refused")
          .hasSize(admitted ? 1 : 0);
      if (admitted) {
        accepted.add(input.text());
      }
      lateByNanos += admitted ? stride : -stride;
      stride = Math.max(200_000, stride * 19 / 20);
    }
    assertThat(accepted).as("the race was run from both sides").hasSizeBetween(1, RACES - 1);
    assertThat(t.probe().texts(ModelRequest.Role.USER))
        .filteredOn(text -> text.startsWith("R"))
        .isEqualTo(accepted);
  }

  private static Call race(Exchange last, Supplier<Call> submit, long lateByNanos) {
    if (lateByNanos < 0) {
      Call call = submit.get();
      LockSupport.parkNanos(-lateByNanos);
      last.say("done");
      return call;
    }
    last.say("done");
    LockSupport.parkNanos(lateByNanos);
    return submit.get();
  }

  @Checks(D8)
  static void inputDoesNotResetTheRequestBudget(Trial t, MidturnInbox inbox) {
    Exchange step = t.begin();
    for (int requests = 1; requests <= STEPS_TO_FIND_A_BUDGET; requests++) {
      Input input = inbox.steer("S" + requests);
      step.say("ok");
      Wait.until("the next step", () -> t.stage().model().waiting() > 0 || t.turn().answered());
      if (t.turn().answered()) {
        assertThat(t.turn().stopReason()).isEqualTo("max_turn_requests");
        assertThat(inbox.pending()).as("what could not be answered").containsExactly(input.text());
        return;
      }
      step = t.next();
    }
    throw new NotOffered("no budget ended the turn in " + STEPS_TO_FIND_A_BUDGET + " requests");
  }
}
