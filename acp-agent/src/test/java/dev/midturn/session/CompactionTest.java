package dev.midturn.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Submission;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.port.Tool;
import dev.midturn.port.Usage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompactionTest {
  private static final Usage NEARLY_FULL = new Usage(Rig.WINDOW - 100, 10, 0, 0);

  private Rig rig;

  @TempDir Path folder;

  @BeforeEach
  void answerASteeredTurn() {
    rig = new Rig(folder);
    rig.session.send("start");
    Rig.Asked first = rig.asked();
    rig.session.submit(Submission.steer("use tabs"));
    first.call("look", "{}");
  }

  @AfterEach
  void close() {
    rig.close();
  }

  @Test
  void nearTheWindowTheOldIsSummarisedAndTheNewStaysNew() {
    Rig.Asked second = rig.asked();
    rig.session.submit(Submission.followUp("next task"));
    second.say("done", NEARLY_FULL);

    Rig.Asked summary = rig.asked();
    assertThat(summary.shape())
        .singleElement()
        .asString()
        .contains("use tabs")
        .doesNotContain("next task");
    rig.session.submit(Submission.steer("sent meanwhile"));
    summary.say("THE SUMMARY");

    List<String> after = rig.asked().shape();
    assertThat(after.subList(1, after.size())).containsExactly("next task", "sent meanwhile");
    assertThat(after.get(0))
        .contains("THE SUMMARY", "use tabs", "already received")
        .doesNotContain("next task", "sent meanwhile");
    assertThat(rig.replayed()).containsExactly("start", "use tabs", "next task", "sent meanwhile");
  }

  @Test
  void anOverflowIsTriedAgainWithTheUnseenStepKeptUntilNothingCanShrink() {
    rig.asked().fail(ModelException.Kind.CONTEXT_OVERFLOW);
    rig.asked().say("THE SUMMARY");
    Rig.Asked retry = rig.asked();
    assertThat(retry.shape()).hasSize(4).endsWith("assistant", "tool", "use tabs");
    retry.fail(ModelException.Kind.CONTEXT_OVERFLOW);
    assertThat(rig.ended().reason()).isEqualTo(EndReason.PROMPT_TOO_LONG);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void steersThatAFailedTurnLeftUnansweredStayWholeAndNew(boolean halfAnswered) {
    String second = "and " + "y".repeat(9_000);
    Rig.Asked asked = rig.asked();
    rig.session.submit(Submission.steer("Use spaces."));
    rig.session.submit(Submission.steer(second));
    asked.say("x".repeat(Rig.WINDOW * 4));
    rig.asked().fail(ModelException.Kind.OTHER);
    rig.ended();
    if (halfAnswered) {
      rig.session.send("go on");
      rig.asked().say("THE SUMMARY");
      Rig.Asked broken = rig.asked();
      broken.listener().text("I will");
      broken.fail(ModelException.Kind.OTHER);
      rig.ended();
      rig.session.send("/compact");
      rig.ended();
      rig.session.send("go on");
    } else {
      rig.session.send("/queue resume");
      rig.asked().say("THE SUMMARY");
    }
    List<String> seen = rig.asked().shape();
    assertThat(seen.subList(1, 3)).containsExactly("Use spaces.", second);
    assertThat(seen.get(0)).doesNotContain("Use spaces.", "yyy");
  }

  @Test
  void aShortInstructionIsQuotedWholeHoweverLongTheLaterOnes() {
    rig.asked().say("done");
    rig.ended();
    for (int i = 0; i < 3; i++) {
      rig.session.send("z".repeat(6_000));
      rig.asked().say("done");
      rig.ended();
    }
    rig.session.send("/compact");
    rig.asked().say("THE SUMMARY");
    rig.ended();
    rig.session.send("more");
    assertThat(rig.asked().shape().get(0)).contains("```\nuse tabs\n```").hasSizeLessThan(6_000);
  }

  /** The server holds far less than the window that is known of it, and does not say how much. */
  @ParameterizedTest
  @ValueSource(strings = {"x", "漢", "😀"})
  void aPasteThatCanNeverFitIsShortenedVisiblyAndDoesNotSpoilTheSession(String letter) {
    rig.asked().say("done");
    rig.ended();
    String paste = "START" + letter.repeat(400_000) + "END";
    rig.session.send(paste);
    Rig.Asked fitted = firstThatFits(1_500);
    assertThat(fitted.shape())
        .last()
        .asString()
        .startsWith("START")
        .contains("cut to fit")
        .endsWith("END");
    assertThat(UTF_8.newEncoder().canEncode(fitted.shape().get(1))).isTrue();
    assertThat(rig.notices()).filteredOn(notice -> notice.contains("do not fit")).hasSize(1);
    fitted.fail(ModelException.Kind.OTHER);
    rig.ended();
    for (String prompt : List.of("a short one", "another")) {
      rig.session.send(prompt);
      Rig.Asked next = firstThatFits(1_500);
      assertThat(next.shape()).endsWith(prompt);
      next.say("done");
      assertThat(rig.ended().reason()).isEqualTo(EndReason.COMPLETED);
    }
    assertThat(rig.replayed()).contains(paste);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "漢"})
  void resultsLargerThanTheWindowAreSeenInPartWithoutASummary(String letter) {
    Rig.Asked asked = rig.asked();
    rig.toolOutput = Tool.Output.of("START" + letter.repeat(50_000));
    asked.respond(
        Model.Finish.COMPLETE,
        new Message.Call("a", "look", "{}", null),
        new Message.Call("b", "look", "{}", null));
    Rig.Asked next = rig.asked();
    assertThat(next.wantsSummary()).isFalse();
    assertThat(next.tokens()).isBetween(Rig.WINDOW / 4L, Rig.WINDOW / 2L);
    assertThat(next.request().messages().subList(5, 7))
        .map(message -> ((Message.Result) message).text())
        .allSatisfy(text -> assertThat(text).startsWith("START").contains("a smaller part"));
  }

  @Test
  void aSummaryThatIsCutOffIsAskedForAgainAndNeverUsed() {
    rig.asked().say("done");
    rig.ended();
    rig.session.send("/compact");
    for (int i = 0; i < 3; i++) {
      rig.asked().sayCutOff("HALF A SUMM");
    }
    assertThat(rig.ended().error()).contains("cut its summary off");
    rig.session.send("/compact");
    rig.asked().sayCutOff("HALF A SUMM");
    rig.asked().say("THE SUMMARY");
    rig.ended();
    rig.session.send("more");
    assertThat(rig.asked().shape().get(0)).contains("THE SUMMARY").doesNotContain("HALF");
  }

  @Test
  void aKeptResponseKeepsItsOrderAndStateThroughARestart() {
    Message.Assistant signed =
        new Message.Assistant(
            List.of(
                new Message.Text("first", Map.of("phase", "commentary")),
                new Message.Thought("then", Map.of("signature", "S")),
                new Message.Call("c", "look", "{}", null, Map.of("id", "fc_1"))),
            "openai/m");
    rig.asked().reply().complete(new Model.Response(signed, Model.Finish.COMPLETE, NEARLY_FULL));
    rig.asked().say("THE SUMMARY");
    rig.asked();
    rig.crash();
    rig = new Rig(folder, rig.session.id(), SessionConfig.DEFAULT, UnaryOperator.identity());
    rig.session.send("more");
    assertThat(rig.asked().request().messages()).hasSize(4).element(1).isEqualTo(signed);
  }

  @Test
  void aSummaryHoldsAfterARestart() {
    rig.asked().say("done");
    rig.ended();
    rig.session.send("/compact");
    rig.asked().say("THE SUMMARY");
    assertThat(rig.ended().reason()).isEqualTo(EndReason.COMPLETED);

    rig.crash();
    rig = new Rig(folder, rig.session.id(), SessionConfig.DEFAULT, UnaryOperator.identity());
    rig.session.send("more");
    assertThat(rig.asked().shape())
        .hasSize(2)
        .endsWith("more")
        .first()
        .asString()
        .contains("THE SUMMARY");
  }

  @Test
  void aCancelledOrEmptySummaryChangesNothing() {
    rig.asked().say("done");
    rig.ended();
    rig.session.send("/compact");
    rig.asked().say(" ");
    assertThat(rig.ended().reason()).isEqualTo(EndReason.MODEL_ERROR);
    rig.session.send("/compact");
    rig.asked();
    rig.session.cancel();
    rig.ended();

    rig.session.send("more");
    assertThat(rig.asked().shape())
        .containsExactly("start", "assistant", "tool", "use tabs", "assistant", "more");
  }

  /** Plays a server that holds {@code tokens}, until it is asked for an answer that it can give. */
  private Rig.Asked firstThatFits(long tokens) {
    while (true) {
      Rig.Asked asked = rig.asked();
      if (asked.tokens() > tokens) {
        asked.fail(ModelException.Kind.CONTEXT_OVERFLOW);
      } else if (asked.wantsSummary()) {
        asked.say("THE SUMMARY");
      } else {
        return asked;
      }
    }
  }
}
