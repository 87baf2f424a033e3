package dev.midturn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.history.Goal;
import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Submission;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Tool;
import dev.midturn.port.Usage;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GoalTest {
  private static final String COMPLETE = "{\"status\":\"complete\",\"summary\":\"all green\"}";
  private static final String ACCEPT = "{\"verdict\":\"accept\",\"reason\":\"seen\"}";
  private static final String REJECT = "{\"verdict\":\"reject\",\"reason\":\"no tests ran\"}";

  private Rig rig;

  @BeforeEach
  void open(@TempDir Path folder) {
    rig = new Rig(folder);
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void theVerifierOnlyReadsAndLeavesNoTraceInHistory() {
    Rig.Asked verifier = claimCompletion();
    assertThat(verifier.tools()).containsExactly("look", "verify_goal", "run_held");
    verifier.call(Tool.SHELL, "{}");
    rig.asked().call("verify_goal", ACCEPT);

    assertThat(rig.ended().reason()).isEqualTo(EndReason.COMPLETED);
    assertThat(rig.commandsRun).isEmpty();
    assertThat(goal().state()).isEqualTo(Goal.State.COMPLETE);
    assertThat(rig.notices()).anyMatch(notice -> notice.contains("all green"));
    rig.session.send("thanks");
    Rig.Asked next = rig.asked();
    assertThat(next.shape()).hasSize(5).endsWith("assistant", "tool", "thanks");
    assertThat(next.tools()).doesNotContain("finish");
  }

  @ParameterizedTest
  @ValueSource(strings = {ACCEPT, REJECT})
  void aSteerDuringVerificationVoidsAnyVerdict(String verdict) {
    Rig.Asked verifier = claimCompletion();
    rig.session.submit(Submission.steer("also the docs"));
    verifier.call("verify_goal", verdict);

    assertThat(rig.asked().shape()).endsWith("tool", "also the docs");
    assertThat(goal())
        .extracting(Goal::state, Goal::rejections, Goal::objective)
        .containsExactly(Goal.State.ACTIVE, 0, "make it pass");
  }

  @Test
  void aFollowUpDoesNotAndIsThenAnOrdinaryTask() {
    Rig.Asked verifier = claimCompletion();
    rig.session.submit(Submission.followUp("afterwards"));
    verifier.call("verify_goal", ACCEPT);

    Rig.Asked next = rig.asked();
    assertThat(next.shape()).endsWith("afterwards");
    assertThat(goal().state()).isEqualTo(Goal.State.COMPLETE);
    next.say("done");
    assertThat(rig.ended().reason()).isEqualTo(EndReason.COMPLETED);
  }

  @Test
  void theThirdRejectionBlocksAndResumeStartsAfresh() {
    claimCompletion().call("verify_goal", REJECT);
    for (int again = 0; again < 2; again++) {
      Rig.Asked worker = rig.asked();
      assertThat(worker.request().messages()).last().asString().contains("no tests ran");
      worker.call("finish", COMPLETE);
      rig.asked().call("verify_goal", REJECT);
    }
    assertThat(rig.ended().reason()).isEqualTo(EndReason.GOAL_BLOCKED);

    rig.session.send("/goal resume");
    assertThat(rig.asked().tools()).contains("finish");
    assertThat(goal())
        .extracting(Goal::state, Goal::rejections)
        .containsExactly(Goal.State.ACTIVE, 0);
  }

  @Test
  void aVerifierWithNoVerdictInEightStepsBlocks() {
    claimCompletion().say("hmm");
    for (int step = 2; step <= 8; step++) {
      rig.asked().call("look", "{}");
    }
    assertThat(rig.ended().reason()).isEqualTo(EndReason.GOAL_BLOCKED);
  }

  @Test
  void finishAmongOtherCallsIsNotVerified() {
    rig.session.send("/goal make it pass");
    rig.asked()
        .respond(
            Model.Finish.COMPLETE,
            new Message.Call("a", "finish", COMPLETE, null),
            new Message.Call("b", "look", "{}", null));
    assertThat(rig.asked().tools()).doesNotContain("verify_goal");
  }

  @Test
  void anAnswerInWordsDoesNotEndTheGoal() {
    rig.session.send("/goal make it pass");
    rig.asked().say("I think it is fine");
    assertThat(rig.asked().shape()).last().asString().contains("still open");
  }

  @Test
  void aSpentBudgetLimitsTheGoalAndResumeLiftsIt() {
    rig.session.send("/goal --tokens 100 make it pass");
    rig.asked().say("working", new Usage(90, 10, 0, 0));
    assertThat(rig.ended().reason()).isEqualTo(EndReason.MAX_TOKENS);
    assertThat(goal().state()).isEqualTo(Goal.State.BUDGET_LIMITED);

    rig.session.send("/goal resume");
    rig.asked();
    assertThat(goal().tokenLimit()).isNull();
  }

  @Test
  void aCancelDuringVerificationPausesTheGoalAndParksTheSteer() {
    claimCompletion();
    rig.session.submit(Submission.steer("wait"));
    rig.session.cancel();

    assertThat(rig.ended().reason().isCancellation()).isTrue();
    assertThat(goal().state()).isEqualTo(Goal.State.PAUSED);
    assertThat(rig.session.queue().parkedCount()).isEqualTo(1);
  }

  private Rig.Asked claimCompletion() {
    rig.session.send("/goal make it pass");
    rig.asked().call("finish", COMPLETE);
    return rig.asked();
  }

  private Goal goal() {
    return rig.host.stored(rig.session.id()).orElseThrow().goal();
  }
}
