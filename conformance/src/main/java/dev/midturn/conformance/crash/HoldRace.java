package dev.midturn.conformance.crash;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Wait;
import java.nio.file.Files;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Races a holding steer against the start of a call (H1). The steer's delay follows the point at
 * which the two meet, so both keep winning. It throws {@link AssertionError} at the first call that
 * starts after a receipt.
 */
public final class HoldRace {
  /** {@code held} of the races in one process were won by the steer. */
  public record Result(int races, int held, int outside) {}

  private static final int RACES_PER_SESSION = 100;
  private static final int ONE_FROM_OUTSIDE_IN = 50;

  /** Enough calls to last while another process starts. */
  private static final int LONG_BATCH = 400;

  private final Random random;
  private double delayNanos = 1e6;
  private int held;
  private int outside;

  private HoldRace(long seed) {
    random = new Random(seed);
  }

  public static Result run(int races, long seed) {
    HoldRace race = new HoldRace(seed);
    Stage.inRounds(races, RACES_PER_SESSION, race::runSession);
    return new Result(races, race.held, race.outside);
  }

  private void runSession(Stage stage, int races) {
    AcpSession session =
        stage
            .connect(
                Midturn.acp(
                    "--approve", "all", "--max-requests", "1000", "--context-window", "10000000"))
            .initialize()
            .newSession();
    session.prompt("start");
    Exchange step = stage.model().next();
    for (int i = 1; i <= races; i++) {
      step =
          i % ONE_FROM_OUTSIDE_IN == 0
              ? raceFromOutside(stage, step, "race" + i)
              : race(stage, session, step, "race" + i);
    }
  }

  /** The agent writes a call's start and a receipt in the order in which they happened. */
  private Exchange race(Stage stage, AcpSession session, Exchange step, String name) {
    int from = session.client().frames().size();
    step.call(write(name));
    LockSupport.parkNanos((long) (delayNanos * (0.8 + 0.4 * random.nextDouble())));
    Call steer = new MidturnInbox(session).send(name, "timing", "hold");
    int receipt = steer.response().index();
    Exchange next = awaitSteer(stage, name);
    boolean started =
        session
                .client()
                .frames()
                .await(
                    name + " to start or be delivered",
                    from,
                    frame ->
                        frame.update().get("status").is("in_progress") || frame.index() == receipt)
                .index()
            < receipt;
    assertThat(Files.exists(stage.workspace().resolve(name)))
        .as("%s ran, and had started before the receipt", name)
        .isEqualTo(started);
    held += started ? 0 : 1;
    delayNanos *= started ? 0.9 : 1.1;
    return next;
  }

  /** When the receipt has been read, only the call that was running may still write its file. */
  private Exchange raceFromOutside(Stage stage, Exchange step, String name) {
    Child steer = stage.spawn(Midturn.command("steer", "-"));
    step.call(
        IntStream.range(0, LONG_BATCH)
            .mapToObj(i -> write(name + "/" + i))
            .toArray(ToolUse[]::new));
    Wait.until("the batch to start", () -> written(stage, name) > 0);
    steer.writeLine(name);
    steer.closeInput();
    steer.out().await("the receipt", line -> line.text().contains("(steer)"));
    int atReceipt = written(stage, name);
    Exchange next = awaitSteer(stage, name + "\n");
    assertThat(written(stage, name))
        .as("the calls of %s that ran", name)
        .isLessThanOrEqualTo(atReceipt + 1);
    outside++;
    return next;
  }

  /** If the call won by far, its step had ended before the steer came. */
  private static Exchange awaitSteer(Stage stage, String text) {
    Exchange next = stage.model().next();
    if (!next.request().last().text().equals(text)) {
      next.say("ok");
      next = stage.model().next();
    }
    assertThat(next.request().last().text()).isEqualTo(text);
    return next;
  }

  private static int written(Stage stage, String folder) {
    return requireNonNullElse(
            stage.workspace().resolve(folder).toFile().list((parent, name) -> name.matches("\\d+")),
            new String[0])
        .length;
  }

  private static ToolUse write(String path) {
    return ToolUse.of("write_file", "path", path, "content", "x");
  }
}
