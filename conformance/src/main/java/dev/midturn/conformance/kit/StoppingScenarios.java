package dev.midturn.conformance.kit;

import static dev.midturn.conformance.inbox.Fate.ACCEPTED;
import static dev.midturn.conformance.inbox.Fate.REFUSED;
import static dev.midturn.conformance.kit.Rule.S1;
import static dev.midturn.conformance.kit.Rule.S2;
import static dev.midturn.conformance.kit.Rule.S3;
import static dev.midturn.conformance.kit.Rule.S7;
import static dev.midturn.conformance.kit.Rule.S8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.harness.Question;
import dev.midturn.conformance.inbox.Inbox;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.inbox.QueueInbox;
import dev.midturn.conformance.inbox.TansrInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.support.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Cancel, interrupt and exit: rules S1 to S3, S7 and S8. */
final class StoppingScenarios {
  private static final Duration EXIT_LIMIT = Duration.ofSeconds(2);
  private static final int STORM = 200;

  private StoppingScenarios() {}

  @Checks(S1)
  static void cancelClosesTheModelConnectionAndRetriesNothing(Trial t) {
    Exchange first = t.begin().stream("half");
    t.cancel();
    first.awaitHangUp();
    assertThat(t.probe().last().text()).endsWith("probe");
  }

  @Checks(S1)
  static void cancelKeepsThePartialText(Trial t, MidturnInbox unused) {
    t.begin().stream("half an answer");
    t.session().awaitUpdate("agent_message_chunk", "half an answer");
    t.cancel();
    assertThat(t.probe().texts(ModelRequest.Role.ASSISTANT))
        .singleElement()
        .asString()
        .contains("half an answer");
  }

  @Checks(S1)
  static void cancelEndsTheCommandAndEveryCallGetsAResult(Trial t) {
    Gate gate = t.stage().gate();
    Exchange first = t.begin();
    first.call(first.shell("echo $((6 * 7000))"));
    Exchange second = t.next();
    second.call(second.shell(gate.command()), second.shell(t.stage().gate().command()));
    gate.awaitEntered();
    t.cancel();
    gate.awaitKilled();
    assertThat(t.probe().texts(ModelRequest.Role.TOOL))
        .hasSize(3)
        .first()
        .asString()
        .contains("42000");
  }

  @Checks(S1)
  static void aLateApprovalRunsNothing(Trial t) {
    Question question = t.beginQuestion("echo x > ran");
    t.cancel();
    question.allow();
    assertThat(t.probe().shape()).contains("tool");
    assertThat(t.stage().read("ran")).isEmpty();
  }

  @Checks(S1)
  static void cancelTakesEffectInWireOrder(Trial t, QueueInbox inbox) {
    t.begin();
    Input before = inbox.draft("before");
    Input after = inbox.draft("after");
    Call early = inbox.send(before);
    t.session().cancel();
    Call late = inbox.send(after);
    assertThat(List.of(inbox.fate(early), inbox.fate(late))).containsExactly(ACCEPTED, REFUSED);
    assertThat(t.turn().stopReason()).isEqualTo("cancelled");
    assertThat(inbox.pending()).containsExactly("before");
  }

  @Checks(S2)
  static void aPromptRightBehindACancelIsNotRefused(Trial t) {
    t.beginSlowTool();
    Call old = t.turn();
    t.session().cancel();
    Exchange next = t.begin("instead");
    assertThat(next.request().last().text()).endsWith("instead");
    t.finish(next);
    assertThat(old.stopReason()).isEqualTo("cancelled");
    assertThat(old.response().index()).isLessThan(t.turn().response().index());
  }

  @Checks(S2)
  static void inputAndCancelsThenAddressTheNewTurn(Trial t, QueueInbox inbox) {
    t.beginSlowTool();
    Optional<Node> old = inbox.target();
    t.session().cancel();
    Call second = t.session().prompt("instead");
    assertThat(inbox.target()).isPresent().isNotEqualTo(old);
    inbox.followUp("F1");
    t.session().cancel();
    assertThat(List.of(t.turn().stopReason(), second.stopReason())).containsOnly("cancelled");
    assertThat(inbox.pending()).containsExactly("F1");
  }

  @Checks(S3)
  static void anInterruptDeliversTheBacklogInArrivalOrder(Trial t, QueueInbox inbox) {
    Gate tool = t.beginSlowTool();
    Input oldest = inbox.followUp("F1");
    inbox.steer("S1");
    assertThat(t.interrupt()).isTrue();
    tool.awaitKilled();

    Exchange second = t.next();
    assertThat(second.request().delivered("F1", "S1")).containsExactly("F1");
    assertThat(inbox.target()).contains(oldest.target());
    inbox.steer("S2");
    Exchange third = t.answer(second);
    assertThat(third.request().delivered("F1", "S1", "S2")).containsExactly("F1", "S2");
    Exchange fourth = t.answer(third);
    assertThat(fourth.request().delivered("F1", "S1", "S2")).containsExactly("F1", "S2", "S1");
    t.finish(fourth);
  }

  @Checks(S3)
  static void anInterruptKeepsStrictInput(Trial t, TansrInbox inbox) {
    Exchange first = t.begin();
    inbox.steer("S1");
    assertThat(t.interrupt()).isTrue();
    first.awaitHangUp();
    Exchange second = t.next();
    assertThat(second.request().last().text()).isEqualTo("S1");
    t.finish(second);
  }

  @Checks(S3)
  static void anInterruptWithNothingOfItsOwnTurnPendingIsACancel(Trial t, QueueInbox inbox) {
    t.begin();
    inbox.steer("parked");
    t.cancel();
    t.begin("again");
    assertThat(t.interrupt()).isFalse();
    assertThat(t.turn().stopReason()).isEqualTo("cancelled");
    assertThat(inbox.pending()).containsExactly("parked");
  }

  @Checks(S7)
  static void everyRequestOfAStormGetsOneResponse(Trial t, Inbox inbox) {
    t.stage().model().agree();
    Random random = new Random(7);
    List<Call> calls = new ArrayList<>();
    for (int i = 0; i < STORM; i++) {
      Input input = new Input("i" + i, Input.Mode.STEER, "S" + i, Node.missing());
      switch (random.nextInt(3)) {
        case 0 -> calls.add(t.session().prompt("P" + i));
        case 1 ->
            inbox.target().ifPresent(target -> calls.add(inbox.send(input.withTarget(target))));
        default -> t.session().cancel();
      }
      LockSupport.parkNanos(random.nextInt(5_000_000));
    }
    if (t.client().offer().get("agentCapabilities", "sessionCapabilities", "close").exists()) {
      calls.addAll(
          List.of(
              t.session().prompt("last"),
              t.session().call("session/close"),
              t.session().prompt("late")));
    }
    // A second response to any of them fails the scenario when its stage closes.
    calls.forEach(Call::response);
  }

  @Checks(S7)
  static void promptsAndCancelsSentAtOnceAreAllAnswered(Trial t) {
    List<Call> prompts = new ArrayList<>();
    t.stage().model().agree();
    for (int i = 0; i < 20; i++) {
      prompts.add(t.session().prompt("P" + i));
      t.session().cancel();
    }
    prompts.forEach(Call::response);
  }

  @Checks(value = S8, needsProcess = true)
  static void theEndOfInputEndsTheAgentAndItsCommand(Trial t) {
    exitsInTime(t, Child::closeInput);
  }

  @Checks(value = S8, needsProcess = true)
  static void sigtermEndsTheAgentAndItsCommand(Trial t) {
    exitsInTime(t, Child::terminate);
  }

  private static void exitsInTime(Trial t, Consumer<Child> stop) {
    Gate tool = t.beginSlowTool();
    Child agent = t.client().process();
    boolean local = tool.isRunBy(agent);
    long start = System.nanoTime();
    stop.accept(agent);
    agent.awaitExit();
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(EXIT_LIMIT);
    if (local) {
      tool.awaitKilled();
    }
  }
}
