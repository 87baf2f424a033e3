package dev.midturn.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.inbox.EndReason;
import dev.midturn.inbox.Submission;
import dev.midturn.port.ModelException;
import dev.midturn.port.Usage;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
  void anOverflowIsTriedOnceAfterCompaction() {
    rig.asked().fail(ModelException.Kind.CONTEXT_OVERFLOW);
    rig.asked().say("THE SUMMARY");
    Rig.Asked retry = rig.asked();
    assertThat(retry.shape()).hasSize(2).endsWith("use tabs");
    retry.fail(ModelException.Kind.CONTEXT_OVERFLOW);
    assertThat(rig.ended().reason()).isEqualTo(EndReason.PROMPT_TOO_LONG);
  }

  @Test
  void aMessageThatCanNeverFitDoesNotSpoilTheSession() {
    rig.asked().say("done");
    rig.ended();
    rig.session.send("x".repeat(Rig.WINDOW * 40));
    rig.asked().say("first summary");
    rig.asked().fail(ModelException.Kind.CONTEXT_OVERFLOW);
    assertThat(rig.ended().reason()).isEqualTo(EndReason.PROMPT_TOO_LONG);

    rig.session.send("a short one");
    Rig.Asked summary = rig.asked();
    assertThat(Context.estimate(summary.request().messages().get(0))).isLessThan(Rig.WINDOW);
    summary.say("second summary");
    Rig.Asked next = rig.asked();
    assertThat(next.shape()).hasSize(2).endsWith("a short one");
    assertThat(Context.estimate(next.request().messages().get(0))).isLessThan(Rig.WINDOW / 4);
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
}
