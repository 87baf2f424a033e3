package dev.midturn.conformance.bench;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Node;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** How long a client waits that has joined another process's session. */
final class GuestLatency {
  private static final int STEPS = 100;

  /** Pauses of up to this long keep the measurements out of step with both processes' polls. */
  private static final int MAX_PAUSE_NANOS = 20_000_000;

  private GuestLatency() {}

  static void measure(Stage stage, Samples samples) {
    AcpSession owner = stage.connect(Midturn.acp()).initialize().newSession();
    owner.prompt("start");
    Exchange step = stage.model().next().stream("begun");
    AcpClient client = stage.connect(Midturn.acp()).initialize();
    client.request("session/list", Node.object()).result(); // Opens the store.
    long asked = System.nanoTime();
    AcpSession guest = client.join(owner.id());
    samples.addSpan(Quantity.GUEST_JOIN, asked, System.nanoTime());
    Random random = new Random(1);
    for (int i = 0; i < STEPS; i++) {
      LockSupport.parkNanos(random.nextInt(MAX_PAUSE_NANOS));
      String delta = "delta " + i + ".";
      long streamed = System.nanoTime();
      step.stream(delta);
      samples.addSpan(
          Quantity.GUEST_DELTA, streamed, guest.awaitUpdate("agent_message_chunk", delta).nanos());
      Call steer = new MidturnInbox(guest).send("steer " + i);
      steer.result();
      samples.add(Quantity.GUEST_RECEIPT, steer.took());
      step.say("ok");
      step = stage.model().next();
    }
  }
}
