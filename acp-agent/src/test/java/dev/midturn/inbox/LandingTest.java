package dev.midturn.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.inbox.Input.Kind;
import dev.midturn.inbox.Input.Stage;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.TurnId;
import java.util.List;
import org.junit.jupiter.api.Test;

class LandingTest {
  @Test
  void theMostUrgentSteerTakesTheOthersAlongButNothingOvertakesACommand() {
    assertThat(
            landings(
                steer(Timing.AFTER_BATCH, Stage.WAITING),
                steer(Timing.HOLD, Stage.WAITING),
                command(Stage.WAITING),
                steer(Timing.NOW, Stage.WAITING)))
        .containsExactly(
            Landing.BEFORE_NEXT_CHANGE,
            Landing.BEFORE_NEXT_CHANGE,
            Landing.AFTER_TASK,
            Landing.AFTER_COMMAND);
  }

  @Test
  void whatIsResumedOrInterruptedLandsAsATaskAndANewSteerStillHolds() {
    assertThat(
            landings(
                command(Stage.PARKED),
                steer(Timing.NOW, Stage.BACKLOG),
                steer(Timing.HOLD, Stage.WAITING)))
        .containsExactly(Landing.PARKED, Landing.OWN_TASK, Landing.BEFORE_NEXT_CHANGE);
  }

  @Test
  void onlyAnUrgentSteerCutsInOnACommandThatRuns() {
    assertThat(landings(command(Stage.CLAIMED), steer(Timing.HOLD, Stage.WAITING)))
        .containsExactly(Landing.RUNNING, Landing.AFTER_COMMAND);
    assertThat(landings(command(Stage.CLAIMED), steer(Timing.NOW, Stage.WAITING)))
        .containsExactly(Landing.RUNNING, Landing.NOW);
  }

  private static List<Landing> landings(Input... inputs) {
    return new InputQueue(null, List.of(inputs)).landings();
  }

  private static Input steer(Timing timing, Stage stage) {
    return new Input(
        InputId.random(),
        new TurnId("t"),
        1,
        1,
        Mode.STEER,
        timing,
        Kind.MESSAGE,
        "words",
        stage,
        null);
  }

  private static Input command(Stage stage) {
    return new Input(
        InputId.random(),
        new TurnId("t"),
        1,
        1,
        Mode.FOLLOW_UP,
        Timing.AFTER_BATCH,
        Kind.SHELL,
        "!make",
        stage,
        null);
  }
}
