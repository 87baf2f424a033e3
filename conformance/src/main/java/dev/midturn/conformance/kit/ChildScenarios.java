package dev.midturn.conformance.kit;

import static dev.midturn.conformance.kit.Rule.C1;
import static dev.midturn.conformance.kit.Rule.C2;
import static dev.midturn.conformance.kit.Rule.C3;
import static dev.midturn.conformance.kit.Rule.C4;
import static dev.midturn.conformance.kit.Rule.C5;
import static dev.midturn.conformance.kit.Rule.C6;
import static dev.midturn.conformance.kit.Rule.C7;
import static dev.midturn.conformance.kit.Rule.C8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Question;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Agents;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import java.util.List;

/** Child agents, and how input reaches them: rules C1 to C8. */
final class ChildScenarios {
  private static final String ROOT = "start";
  private static final String PUSH = "echo pushed >> remote";

  private ChildScenarios() {}

  @Checks(C1)
  static void aChildHasOnlyItsTaskAndAThirdLevelIsRefused(Trial t) {
    Agents agents = begin(t, "one");
    Exchange child = agents.next("one");
    assertThat(child.request().delivered(ROOT)).isEmpty();
    agents.delegate(child, "two");

    agents.next("two").call(Agents.start("three"));

    assertThat(agents.next("two").request().last().text()).contains("2 levels");
  }

  @Checks(C2)
  static void theTurnWaitsForEachAnswerAndGetsItOnce(Trial t) {
    Agents agents = begin(t, "one", "two");

    agents.next("one").say("first answer");
    agents.next(ROOT).say("one is done");
    agents.next("two").say("second answer");

    Exchange last = agents.next(ROOT);
    assertThat(t.turn().answered()).isFalse();
    assertThat(last.request().allText()).containsOnlyOnce("first answer");
    assertThat(last.request().last().text()).contains("two").containsOnlyOnce("second answer");
    t.finish(last);
  }

  @Checks(C3)
  static void aHoldingSteerHoldsEveryDescendant(Trial t, MidturnInbox inbox) {
    Agents agents = begin(t, "one", "two");
    agents.delegate(agents.next("two"), "three");
    List<Exchange> working = List.of(agents.next("one"), agents.next("three"));

    inbox.steer("do not push", "hold");
    working.forEach(step -> step.run(PUSH));

    for (String agent : List.of(ROOT, "one", "two", "three")) {
      assertThat(agents.next(agent).request().last().text()).isEqualTo("do not push");
    }
    assertThat(t.stage().read("remote")).isEmpty();
  }

  @Checks(C3)
  static void anEditOrADropReachesTheCopies(Trial t, MidturnInbox inbox) {
    Agents agents = beginWithoutWaiting(t, "one");
    Exchange child = agents.next("one");

    Node dropped = inbox.steer("dropped", "hold");
    t.session().call("_midturn/input/drop", "inputId", dropped.get("inputId")).result();
    inbox.edit(inbox.steer("old", "hold"), "prompt", Blocks.text("new")).result();
    child.say("done");

    assertThat(agents.next("one").request().delivered("dropped", "old", "new"))
        .containsExactly("new");
  }

  @Checks(C4)
  static void aSteerToAChildIsOnlyItsOwnAndIsReported(Trial t, MidturnInbox inbox) {
    Agents agents = begin(t, "one", "two");
    Exchange first = agents.next("one");

    new MidturnInbox(t.session().child("one")).steer("for one alone", "hold");
    first.say("ok");
    agents.next("two").run(PUSH);
    assertThat(agents.next("two").request().allText()).doesNotContain("for one alone");
    agents.next("one").say("done");

    assertThat(agents.next(ROOT).request().last().text()).contains("for one alone");
    assertThat(t.stage().read("remote")).isEqualTo("pushed\n");
    assertThat(inbox.pending()).isEmpty();
  }

  @Checks(C4)
  static void whatAChildNeverReadGoesToItsParent(Trial t, MidturnInbox inbox) {
    Agents agents = beginWithoutWaiting(t, "one");
    agents.next("one");
    AcpSession child = t.session().child("one");
    new MidturnInbox(child).steer("unread", "hold");

    child.cancel();

    Wait.until("the steer to reach the parent", () -> inbox.pending().contains("unread"));
  }

  @Checks(C5)
  static void aCancelStopsABranchOrTheWholeTree(Trial t) {
    requireChildSessions(t);
    Agents agents = begin(t, "one", "two");
    agents.delegate(agents.next("one"), "below");
    Exchange below = agents.next("below");
    Exchange sibling = agents.next("two");

    t.session().child("one").cancel();
    below.awaitHangUp();
    assertThat(agents.next(ROOT).request().last().text()).contains("one", "stopped");
    sibling.run("true");
    Exchange stillWorking = agents.next("two");

    t.cancel();
    stillWorking.awaitHangUp();
  }

  @Checks(value = C5, needsProcess = true)
  static void afterAKillAChildIsReportedWithWhatItHad(Trial t) {
    Agents agents = begin(t, "one");
    agents.next("one").stream("half way").run(PUSH);
    agents.next("one");

    t.crash();

    t.session().prompt("go on");
    assertThat(agents.next(ROOT).request().allText())
        .contains("interrupted")
        .containsOnlyOnce("half way");
    assertThat(t.stage().read("remote")).isEqualTo("pushed\n");
  }

  @Checks(C6)
  static void anUndoOfTheRootTakesBackWhatItsChildWrote(Trial t) {
    t.requireMethod("session/rewind");
    Agents agents = begin(t, "one");
    agents.next("one").run(PUSH);
    agents.next("one").say("done");
    t.finish(agents.next(ROOT));
    assertThat(t.stage().read("remote")).isNotEmpty();

    t.session().call("_midturn/session/rewind").result();

    assertThat(t.stage().read("remote")).isEmpty();
  }

  @Checks(C7)
  static void aChildsQuestionComesOnceUnderItsOwnId(Trial t) {
    requireChildSessions(t);
    t.client().holdQuestions();
    Agents agents = begin(t, "one");

    agents.next("one").run(PUSH);

    Question question = t.client().nextQuestion();
    assertThat(question.frame().params().get("sessionId").text())
        .isEqualTo(t.session().child("one").id());
    question.allow();
    agents.next("one");
    assertThat(t.stage().read("remote")).isEqualTo("pushed\n");
    assertThat(t.client().questionsHeld()).isOne();
  }

  @Checks(C8)
  static void aChildIsNotListedAndCannotBeLoaded(Trial t) {
    requireChildSessions(t);
    begin(t, "one");
    String child = t.session().child("one").id();

    Node listed = t.client().request("session/list", Node.object()).result();
    Call load = t.client().request("session/load", t.client().place().with("sessionId", child));

    assertThat(listed.toString()).contains(t.session().id()).doesNotContain(child);
    assertThat(load.failed()).isTrue();
  }

  /** ACP has no capability for child sessions, but the input methods promise them (C4). */
  private static void requireChildSessions(Trial t) {
    t.requireMethod("input/submit");
  }

  /** The root has started the children, and has answered. */
  @CanIgnoreReturnValue
  private static Agents begin(Trial t, String... tasks) {
    Exchange first = firstRequest(t);
    Agents agents = new Agents(t.stage().model());
    agents.delegate(first, tasks);
    return agents;
  }

  /** The root's next response is still open, so it takes no steer. */
  private static Agents beginWithoutWaiting(Trial t, String task) {
    Exchange first = firstRequest(t);
    Agents agents = new Agents(t.stage().model());
    first.call(Agents.start(task));
    agents.next(ROOT);
    return agents;
  }

  private static Exchange firstRequest(Trial t) {
    Exchange first = t.begin(ROOT);
    t.require(first.request().tools().containsKey("start_agent"), "there is no start_agent tool");
    return first;
  }
}
