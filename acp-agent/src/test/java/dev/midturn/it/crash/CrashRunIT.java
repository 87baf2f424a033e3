package dev.midturn.it.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.conformance.crash.CrashRun;
import dev.midturn.conformance.crash.CrashRun.Target;
import dev.midturn.conformance.crash.HoldRace;
import dev.midturn.conformance.crash.Tally;
import dev.midturn.conformance.crash.TreeRace;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.it.FaultyRelay;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A short version of {@code midturn-conformance crash}. */
class CrashRunIT {
  /** Its first kill comes after receipts in zcoder's dialect, which is the one the relay spoils. */
  private static final long SEED_FOR_THE_RELAY = 6145;

  @BeforeAll
  static void prepareMidturn() {
    Midturn.prepare();
  }

  @Test
  void killsAtEveryKindOfMomentLoseAndDoubleNothing() {
    Tally tally = kill(Target.AGENT, 16);

    assertThat(tally.toString()).contains("16 kills", "submit", "consume", "shell", "turn_end");
  }

  @Test
  void anAcknowledgedSteerSurvivesACompactionAndAKill() {
    assertThat(kill(Target.COMPACTION, 6).toString()).contains("6 kills {compaction=6}");
  }

  @Test
  void heldCallsAndEditsAreWholeAfterAKill() {
    assertThat(kill(Target.STEERING, 4).toString()).contains("4 kills", "hold=2", "release=2");
  }

  @Test
  void anUndoThatIsKilledLeavesWholeFilesAndCanBeFinishedOrRedone() {
    assertThat(kill(Target.UNDO, 4).toString()).contains("4 kills", "each whole");
  }

  @Test
  void promptsOfVersion2ThatAreRetriedAfterAKillAreInsertedOnce() {
    assertThat(kill(Target.V2, 8).toString())
        .contains("8 kills", "prompt=", "insert=", "prompts retried");
  }

  @Test
  void killsOfOwnersAndGuestsLeaveEveryoneWithTheStoredTranscript() {
    assertThat(kill(Target.GUESTS, 6).toString())
        .contains("6 kills", "owner=", "guest=", "18 transcripts");
  }

  @Test
  void noCallStartsAfterTheReceiptOfAHoldingSteer() {
    HoldRace.Result result = HoldRace.run(100, 1);
    assertThat(result.outside()).isEqualTo(2);
    assertThat(result.held()).as("the races that the steer won").isBetween(1, 97);
  }

  @Test
  void eachChildOfAKilledTreeIsReportedOnce() {
    assertThat(kill(Target.TREE, 4).toString()).contains("4 kills", "each reported");
  }

  @Test
  void noChildStartsACallAfterTheReceiptOfASteerThatHolds() {
    TreeRace.Result holding = TreeRace.run(20, 1, "hold");

    assertThat(holding.late()).isZero();
    assertThat(holding.held()).isPositive();
    assertThat(TreeRace.run(2, 1, "after_batch").late())
        .as("with a steer that holds nothing")
        .isPositive();
  }

  @Test
  void everyClientOfAServerThatIsCutOffAndKilledShowsTheStoredTranscript() {
    assertThat(kill(Target.SERVE, 3).toString()).contains("3 kills {serving=3}", "27 transcripts");
  }

  @ParameterizedTest
  @CsvSource({"DROP, the state of mark", "DOUBLE, x in history"})
  void theAuditFindsInputThatIsLostOrDoubled(FaultyRelay.Fault fault, String finding) {
    Launcher faulty =
        stage -> stage.spawn(FaultyRelay.command(fault, Midturn.onModel(stage, "acp")));

    assertThatThrownBy(
            () -> CrashRun.run(Target.AGENT, faulty, 1, SEED_FOR_THE_RELAY, unused -> {}))
        .hasMessageContaining(finding);
  }

  private static Tally kill(Target target, int times) {
    return CrashRun.run(target, Midturn.acp(), times, 1, unused -> {});
  }
}
