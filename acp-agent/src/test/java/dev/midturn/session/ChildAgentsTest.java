package dev.midturn.session;

import static dev.midturn.session.TreeRig.ROOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.inbox.Edit;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Inbox;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Limits;
import dev.midturn.inbox.Mode;
import dev.midturn.inbox.StoredSession;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Timing;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.ModelException;
import dev.midturn.port.Usage;
import dev.midturn.protocol.id.SessionId;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChildAgentsTest {
  private static final SessionConfig ALL = SessionConfig.DEFAULT.withApproval(ApprovalPolicy.ALL);

  @TempDir private Path folder;
  private TreeRig rig;
  private Turn turn;

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void theNinthIsRefusedUntilOneHasEnded() {
    begin(ALL, "1", "2", "3", "4", "5", "6", "7", "8", "9");
    Rig.Asked root = rig.asked(ROOT);
    assertThat(root.results()).last().asString().contains("8 agents are working");

    root.call("job", "{\"action\":\"stop\",\"id\":1}");
    TreeRig.start(rig.asked(ROOT), "9");

    assertThat(rig.asked("9").shape()).endsWith("9");
  }

  @Test
  void theJobToolReadsMessagesAndWaitsWithoutRepeatingTheAnswer() {
    begin(ALL, "one");
    Rig.Asked child = rig.asked("one");
    rig.asked(ROOT).call("job", "{\"action\":\"send\",\"id\":1,\"text\":\"go left\"}");
    rig.asked(ROOT).call("job", "{\"action\":\"list\"}");
    Rig.Asked root = rig.asked(ROOT);
    assertThat(root.results()).last().asString().contains("Job 1 (Agent: one): It is working");
    root.call("job", "{\"action\":\"wait\",\"id\":1}");

    child.run("held");
    Rig.Asked told = rig.asked("one");
    assertThat(told.shape()).endsWith("go left").anyMatch(it -> it.contains("not from the user"));
    told.say("went left");

    root = rig.asked(ROOT);
    assertThat(root.request().messages().toString()).containsOnlyOnce("went left");
    root.call("job", "{\"action\":\"send\",\"id\":1,\"text\":\"again\"}");
    assertThat(rig.asked(ROOT).results()).last().asString().contains("has ended");
    assertThat(rig.commandsRun).isEmpty();
  }

  @Test
  void anUrgentSteerCutsEveryResponseShortAndSaysWhoItWasFor() {
    begin(ALL, "one");
    rig.asked("one");
    rig.asked(ROOT);

    rig.root.submit(Submission.steer("stop that").withTiming(Timing.NOW));

    assertThat(rig.asked("one").shape())
        .endsWith("stop that")
        .anyMatch(it -> it.contains("said the next message to the agent that started you"));
  }

  @Test
  void aSteerThatBeginsToHoldIsCopiedAndOneThatStopsIsTakenBack() {
    begin(ALL, "one");
    Rig.Asked child = rig.asked("one");
    rig.asked(ROOT);
    Inbox ofChild = rig.host.inbox(rig.idOf("one"));

    Input input = rig.root.submit(Submission.steer("later"));
    assertThat(ofChild.queue().inputs()).isEmpty();
    input = rig.root.edit(Edit.of(input).withTiming(Timing.HOLD));
    input = rig.root.edit(Edit.of(input).withMode(Mode.FOLLOW_UP));
    assertThat(ofChild.queue().inputs()).isEmpty();
    rig.root.edit(Edit.of(input).withMode(Mode.STEER));

    child.run("held");
    assertThat(rig.asked("one").shape()).containsOnlyOnce("later");
    assertThat(rig.commandsRun).isEmpty();
  }

  @Test
  void inputThatAFailedChildNeverReadGoesToItsParentWithTheReason() {
    begin(ALL, "one");
    Rig.Asked child = rig.asked("one");
    Rig.Asked root = rig.asked(ROOT);
    Inbox ofChild = rig.host.inbox(rig.idOf("one"));
    Input input = ofChild.submit(Submission.steer("for you"));

    child.fail(ModelException.Kind.OTHER);
    root.call("job", "{\"action\":\"wait\",\"id\":1}");

    assertThat(rig.asked(ROOT).shape())
        .containsOnlyOnce("for you")
        .anyMatch(it -> it.contains("ended before it had read it"));
    assertThat(ofChild.find(input.id()).orElseThrow().discardReason()).isEqualTo("forwarded");
    assertThat(rig.root.receipt(input.id()).orElseThrow().state()).isEqualTo(Input.State.CONSUMED);
  }

  @Test
  void aCancelParksWhatWasMeantForAChildInTheRoot() {
    begin(ALL, "one");
    rig.asked("one");
    rig.asked(ROOT);
    rig.host.inbox(rig.idOf("one")).submit(Submission.followUp("for you"));
    rig.root.submit(Submission.steer("for all").withTiming(Timing.HOLD));

    rig.root.cancel();

    assertThat(turn.outcome().join().reason().isCancellation()).isTrue();
    assertThat(rig.root.queue().inputs())
        .allMatch(Input::isParked)
        .map(Input::text)
        .containsExactlyInAnyOrder("for all", "for you");
    assertThat(rig.root.childrenAtWork()).isEmpty();
  }

  @Test
  void childrenSpendTheRootsBudgetAndTheirCostIsItsCost() {
    Budgets four = new Budgets(4, null, null, null);
    begin(new SessionConfig(ApprovalPolicy.ALL, four, Limits.DEFAULT, null), "one");
    Rig.Asked child = rig.asked("one");
    rig.asked(ROOT).say("waiting", new Usage(1, 0, 0, 0));

    child.run("a");
    rig.asked("one").run("b");

    Outcome outcome = turn.outcome().join();
    assertThat(outcome.reason()).isEqualTo(EndReason.MAX_REQUESTS);
    assertThat(outcome.spending().requests()).isEqualTo(4);
    assertThat(rig.host.stored(rig.root.id()).orElseThrow().spending().requests()).isEqualTo(4);
    assertThat(rig.host.children(rig.root.id()))
        .singleElement()
        .matches(it -> it.spending().requests() == 2);
  }

  @Test
  void theRootAsksForItsChildrenOneAtATimeAndAnAlwaysServesThemAll() {
    begin(SessionConfig.DEFAULT.withApproval(ApprovalPolicy.ASK), "one", "two");
    CompletableFuture<Event> asked = new CompletableFuture<>();
    rig.root.subscribe(
        event -> {
          if (event.body() instanceof Event.PermissionAsked) {
            asked.complete(event);
          }
        });
    Rig.Asked root = rig.asked(ROOT);
    rig.asked("one").run("same");
    Event.PermissionAsked question = (Event.PermissionAsked) asked.join().body();
    rig.asked("two").run("same");

    root.call("job", "{\"action\":\"list\"}");
    rig.asked(ROOT); // The question has outlasted a step of the root.
    assertThat(question.row().preview().title()).startsWith("Agent “one”: ");
    assertThat(rig.root.answerQuestion(asked.join().seq(), Decision.ALLOW_ALWAYS)).isTrue();

    rig.asked("one");
    rig.asked("two");
    assertThat(rig.commandsRun).hasSize(2);
    assertThat(rig.events).filteredOn(it -> it.body() instanceof Event.PermissionAsked).hasSize(1);
  }

  @Test
  void anUnknownModelIsRefusedWithTheChoices() {
    rig = new TreeRig(folder, null, ALL);
    rig.root.send(ROOT);

    rig.asked(ROOT).call("start_agent", "{\"task\":\"one\",\"model\":\"other\"}");

    assertThat(rig.asked(ROOT).results()).containsExactly("model must be one of: scripted");
    assertThat(rig.host.children(rig.root.id())).isEmpty();
  }

  @Test
  void childrenGoWithTheirRootAndOnlyWithIt() {
    begin(ALL, "one");
    TreeRig.start(rig.asked("one"), "two");
    rig.asked("two");
    SessionId grandchild = rig.idOf("two");
    assertThatThrownBy(() -> rig.host.delete(grandchild))
        .hasMessageContaining("belongs to the session " + rig.root.id());
    assertThat(rig.host.list(null, null, 10)).map(StoredSession::id).containsExactly(rig.root.id());

    rig.host.delete(rig.root.id());

    assertThat(rig.host.stored(grandchild)).isEmpty();
  }

  private void begin(SessionConfig config, String... tasks) {
    rig = new TreeRig(folder, null, config);
    turn = rig.root.send(ROOT);
    TreeRig.start(rig.asked(ROOT), tasks);
  }
}
