package dev.midturn.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.history.Entry;
import dev.midturn.inbox.Edit;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Limits;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Timing;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Tool;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.ToolCallId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Steers that hold calls, or cut in at once (H1 to H7). */
@Timeout(60)
class HoldTest {
  @TempDir Path folder;
  private Rig rig;
  private Rig.Asked first;

  @BeforeEach
  void startATurn() {
    rig = new Rig(folder);
    rig.session.send("start");
    first = rig.asked();
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void theRunningCallFinishesAndTheRestAreHeldFromTheFirstSideEffect() {
    rig.duringCommand = arguments -> steer("stop", Timing.HOLD);
    first.respond(Model.Finish.COMPLETE, command("test"), look("a"), command("push"), look("b"));
    Rig.Asked next = rig.asked();
    assertThat(next.shape()).endsWith("tool", "stop");
    assertThat(statuses())
        .containsExactly(
            Entry.Status.SUCCEEDED, Entry.Status.SUCCEEDED, Entry.Status.HELD, Entry.Status.HELD);
    assertThat(next.results().get(2)).contains("Held", "run_held", "h1 (run_command)");
    assertThat(next.tools()).isEqualTo(first.tools()).contains("run_held");
    assertRan("test");
  }

  @Test
  void heldCallsRunAsWrittenInOrderAndAtMostOnce() {
    hold("a", "b", "c").call("run_held", "{\"ids\":[\"h3\",\"h1\"]}");
    rig.asked().call("run_held", "{\"ids\":[\"h1\",\"h2\"]}");
    Rig.Asked refused = rig.asked();
    assertThat(refused.results()).last().asString().endsWith("only: h2 (run_command)");
    refused.call("run_held", "{}");
    rig.asked().call("run_held", "{}");
    assertThat(rig.asked().results()).last().asString().startsWith("No call is held");
    assertRan("a", "c", "b");
    List<Event.Body> reloaded = new ArrayList<>();
    rig.host.replay(rig.session.id(), event -> reloaded.add(event.body()));
    assertThat(reloaded)
        .filteredOn(Event.ToolFinished.class::isInstance)
        .isEqualTo(bodies(Event.ToolFinished.class));
  }

  @Test
  void aReleaseWithoutIdsLeavesWhatAnEarlierSteerHeld() {
    Rig.Asked asked = hold("push");
    steer("how long will it take?", Timing.HOLD);
    asked.run("test");

    rig.asked().call("run_held", "{}");
    Rig.Asked next = rig.asked();
    assertRan("test");

    next.call("run_held", "{\"ids\":[\"h1\"]}");
    rig.asked();
    assertRan("test", "push");
  }

  @Test
  void aReleaseWithoutIdsRunsNothingAfterASteerThatHeldNothing() {
    Rig.Asked asked = hold("push");
    steer("carry on", Timing.HOLD);
    asked.call("look", "{}");

    rig.asked().call("run_held", "{}");

    assertThat(rig.asked().results()).last().asString().endsWith("give its id: h1 (run_command)");
    assertRan();
  }

  @Test
  void aNewerSteerHoldsReleasedCallsAgainWithTheRestOfTheirBatch() {
    Rig.Asked asked = hold("a", "b");
    rig.duringCommand = arguments -> steer("wait again", Timing.HOLD);
    asked.respond(
        Model.Finish.COMPLETE, new Message.Call("r", "run_held", "{}", null), command("c"));
    asked = rig.asked();
    assertThat(asked.shape()).endsWith("assistant", "tool", "tool", "wait again");
    assertRan("a");
    rig.duringCommand = arguments -> {};
    asked.call("run_held", "{}");
    rig.asked();
    assertRan("a", "b", "c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"answer", "interrupt", "cancel"})
  void heldCallsLapseWithTheirTask(String how) {
    Rig.Asked asked = hold("push");
    rig.session.submit(Submission.followUp("next"));
    switch (how) {
      case "answer" -> asked.say("I will not push.");
      case "interrupt" -> assertThat(rig.session.interrupt(true, null)).isTrue();
      default -> {
        rig.session.cancel();
        rig.ended();
        rig.session.send("next");
      }
    }
    rig.asked().call("run_held", "{}");
    assertThat(rig.asked().results()).last().asString().startsWith("No call is held");
    assertRan();
  }

  @Test
  void inputThatCannotBeDeliveredYetHoldsNothing() {
    rig.session.drop(steer("dropped", Timing.HOLD).id());
    rig.session.submit(Submission.followUp("later").withTiming(Timing.NOW));
    rig.session.submit(
        new Submission(
            InputId.random(),
            null,
            Mode.STEER,
            ContentBlock.text("!ls"),
            Submission.Reading.TYPED));
    steer("behind the command", Timing.NOW);
    first.run("push");
    assertThat(rig.asked().shape()).endsWith("tool");
    assertRan("push");
  }

  @Test
  void aSteerAtAQuestionWithdrawsItAndTheReleasedCallAsksAgain() throws InterruptedException {
    rig.session.setApproval(ApprovalPolicy.ASK);
    BlockingQueue<ToolCallId> questions = new LinkedBlockingQueue<>();
    rig.session.subscribe(
        event -> {
          if (event.body() instanceof Event.PermissionAsked asked) {
            questions.add(asked.row().id());
          }
        });
    first.run("rm");
    ToolCallId withdrawn = questions.take();
    steer("not that one", Timing.HOLD);
    Rig.Asked next = rig.asked();
    assertThat(next.shape()).endsWith("tool", "not that one");
    next.call("run_held", "{}");
    ToolCallId again = questions.take();
    assertThat(rig.session.answer(withdrawn, Decision.ALLOW_ONCE)).isFalse();
    assertRan();
    rig.session.answer(again, Decision.ALLOW_ONCE);
    rig.asked();
    assertRan("rm");
  }

  @Test
  void anUrgentSteerEndsTheResponseAndKeepsItsText() {
    first.listener().text("I will delete");
    steer("no!", Timing.NOW);
    Rig.Asked next = rig.asked();
    assertThat(next.shape()).containsExactly("start", "assistant", "no!");
    assertThat(((Message.Assistant) next.request().messages().get(1)).text())
        .isEqualTo("I will delete");
  }

  @Test
  void aResponseThatWasCutForASteerThatIsGoneIsAskedToGoOn() {
    first.listener().text("I will");
    rig.session.subscribe(
        event -> {
          if (event.body() instanceof Event.ResponseSaved) {
            rig.session.clear();
          }
        });
    steer("never mind", Timing.NOW);
    assertThat(rig.asked().shape())
        .containsExactly("start", "assistant", "<midturn>\nGo on.\n</midturn>");
  }

  @Test
  void makingAWaitingSteerUrgentLetsTheCommandGoAndHoldsEvenReads() {
    CompletableFuture<Input> waiting = new CompletableFuture<>();
    rig.duringCommand = arguments -> waiting.complete(steer("look here", Timing.HOLD));
    first.respond(Model.Finish.COMPLETE, command("endless"), look("a"));
    rig.session.edit(Edit.of(waiting.join()).withTiming(Timing.NOW));
    Rig.Asked next = rig.asked();
    assertThat(next.shape()).endsWith("look here");
    assertThat(next.results()).first().isEqualTo("goes on as a job");
    assertThat(statuses()).endsWith(Entry.Status.HELD);
  }

  @Test
  void withTheBudgetSpentCallsAreHeldAndTheSteerIsParked() {
    rig.close();
    SessionConfig oneRequest =
        new SessionConfig(
            ApprovalPolicy.ALL, new Budgets(1, null, null, null), Limits.DEFAULT, null);
    rig = new Rig(folder, null, oneRequest, UnaryOperator.identity());
    rig.session.send("start");
    Rig.Asked asked = rig.asked();
    rig.session.submit(Submission.steer("stop").fromPerson());
    asked.run("push");
    assertThat(rig.ended().reason()).isEqualTo(EndReason.MAX_REQUESTS);
    assertThat(rig.session.queue().parkedCount()).isOne();
    assertRan();
  }

  private Rig.Asked hold(String... commands) {
    steer("wait", Timing.HOLD);
    first.run(commands);
    return rig.asked();
  }

  @CanIgnoreReturnValue
  private Input steer(String text, Timing timing) {
    return rig.session.submit(Submission.steer(text).withTiming(timing));
  }

  private void assertRan(String... commands) {
    assertThat(rig.commandsRun).isEqualTo(Stream.of(commands).map(Rig::argumentsOf).toList());
  }

  private List<Entry.Status> statuses() {
    return bodies(Event.ToolFinished.class).stream().map(Event.ToolFinished::status).toList();
  }

  private <T> List<T> bodies(Class<T> type) {
    return rig.events.stream().map(Event::body).filter(type::isInstance).map(type::cast).toList();
  }

  private static Message.Call command(String command) {
    return new Message.Call(command, Tool.SHELL, Rig.argumentsOf(command), null);
  }

  private static Message.Call look(String id) {
    return new Message.Call(id, "look", "{}", null);
  }
}
