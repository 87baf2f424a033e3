package dev.midturn.conformance.crash;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.harness.StoreFile;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One stage on which an agent is killed again and again, and checked each time. */
abstract class Ordeal {
  final Stage stage;
  final Launcher midturn;
  final Random random;
  final Tally tally;

  Ordeal(Stage stage, Launcher midturn, Random random, Tally tally) {
    this.stage = stage;
    this.midturn = midturn;
    this.random = random;
    this.tally = tally;
  }

  abstract void endure(int kills);

  /** Kills {@code victim} at a random time within {@code moment}, and reads its last output. */
  final void kill(Child victim, Moment moment) {
    LockSupport.parkNanos(moment.delayNanos(random));
    victim.kill();
    victim.awaitEnd();
    tally.killed(moment);
  }

  /** Kills the agent of {@code session}, and loads that in a new one. */
  final AcpSession killAndLoad(AcpSession session, Moment moment) {
    kill(session.client().process(), moment);
    return load(session);
  }

  final AcpSession load(AcpSession killed) {
    AcpSession session = stage.connect(midturn).initialize().load(killed.id());
    // Only now: a check before the load would replay the log in the agent's place.
    StoreFile.of(stage).assertIntact();
    return session;
  }

  /** Keeps the request that ends with {@code text} from every script, and waits for it. */
  final Supplier<Exchange> hold(String text) {
    return stage.model().hold(request -> request.last().text().equals(text));
  }

  /** Skips the requests of an agent that has been killed. */
  final Exchange next(Predicate<ModelRequest> wanted) {
    Exchange exchange = stage.model().next();
    return wanted.test(exchange.request()) ? exchange : next(wanted);
  }
}
