package dev.midturn.front.terminal.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.protocol.dialect.MidturnInput.Timing;
import dev.midturn.protocol.id.InputId;
import java.util.List;
import org.junit.jupiter.api.Test;

class PendingQueueTest {
  @Test
  void theMostUrgentSteerTakesTheOthersAlongButNothingOvertakesACommand() {
    PendingQueue queue =
        PendingQueue.EMPTY.changedTo(
            List.of(
                input("slow", false, Timing.AFTER_BATCH, false),
                input("holding", false, Timing.HOLD, false),
                input("!make", true, Timing.AFTER_BATCH, false),
                input("behind", false, Timing.NOW, false)));

    assertThat(queue.inputs().stream().map(queue::landing))
        .containsExactly(
            Landing.HOLDING, Landing.HOLDING, Landing.AFTER_TASK, Landing.AFTER_COMMAND);
    assertThat(queue.steerToHurry().map(QueuedInput::text)).contains("holding");
  }

  @Test
  void whatIsResumedOrInterruptedLandsAsATaskAndANewSteerStillHolds() {
    QueuedInput old = input("old", false, Timing.HOLD, false);
    QueuedInput fresh = input("fresh", false, Timing.HOLD, false);
    PendingQueue parked =
        PendingQueue.EMPTY.changedTo(List.of(input("old", false, Timing.HOLD, true)));
    PendingQueue interrupted = PendingQueue.EMPTY.changedTo(List.of(old)).interrupted();

    assertThat(parked.inputs().stream().map(parked::landing)).containsExactly(Landing.PARKED);
    for (PendingQueue before : List.of(parked, interrupted)) {
      PendingQueue queue = before.changedTo(List.of(old, fresh));
      assertThat(queue.inputs().stream().map(queue::landing))
          .containsExactly(Landing.BACKLOG, Landing.HOLDING);
    }
  }

  private static QueuedInput input(String text, boolean followUp, Timing timing, boolean parked) {
    return new QueuedInput(new InputId(text.replace("!", "")), 1, text, followUp, timing, parked);
  }
}
