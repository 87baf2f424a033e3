package dev.midturn.conformance.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import java.util.Collections;

/** Acknowledgement and load with 1,000 and with 10,000 messages of history. */
final class LongHistory {
  /** With the assistant message that makes them, a step of this many calls is 100 messages. */
  private static final int CALLS_PER_STEP = 99;

  private static final int STEERS = 90;
  private static final int STEPS = 5;
  private static final ToolUse READ = ToolUse.of("read_file", "path", "note");

  /** Wide enough that compaction does not shorten the history being measured. */
  private static final Launcher MIDTURN = Midturn.acp("--context-window", "100000000");

  private LongHistory() {}

  static void measure(Stage stage, Samples samples) {
    stage.write("note", "one line\n");
    measure(
        stage,
        samples,
        1_000,
        Quantity.LOAD_SHORT,
        Quantity.ACKNOWLEDGE_SHORT,
        Quantity.NEXT_REQUEST_SHORT);
    measure(
        stage,
        samples,
        10_000,
        Quantity.LOAD_LONG,
        Quantity.ACKNOWLEDGE_LONG,
        Quantity.NEXT_REQUEST_LONG);
  }

  private static void measure(
      Stage stage,
      Samples samples,
      int messages,
      Quantity load,
      Quantity acknowledge,
      Quantity nextRequest) {
    String id = grow(stage, messages);
    AcpClient client = stage.connect(MIDTURN).initialize();
    // The first use of the store costs the same whatever is in it, and would flatter the ratio.
    client.newSession();
    long asked = System.nanoTime();
    AcpSession session = client.load(id);
    samples.addSpan(load, asked, System.nanoTime());

    session.prompt("start");
    Exchange step = stage.model().next();
    assertThat(step.request().messages().size()).isGreaterThan(messages);
    for (int i = 0; i < STEERS; i++) {
      samples.add(acknowledge, AcpDriver.steer(session, "steer " + i));
    }
    for (int i = 0; i < STEPS; i++) {
      long ended = System.nanoTime();
      step.call(READ);
      step = stage.model().next();
      samples.addSpan(nextRequest, ended, step.arrivedNanos());
    }
    stage.crash();
  }

  private static String grow(Stage stage, int messages) {
    AcpSession session = stage.connect(MIDTURN).initialize().newSession();
    Call turn = session.prompt("read");
    ToolUse[] batch = Collections.nCopies(CALLS_PER_STEP, READ).toArray(ToolUse[]::new);
    for (int made = 0; made < messages; made += CALLS_PER_STEP + 1) {
      stage.model().next().call(batch);
    }
    stage.model().next().say("done");
    turn.result();
    stage.crash();
    return session.id();
  }
}
