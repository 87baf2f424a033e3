package dev.midturn.conformance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.crash.Tally.Count;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.harness.StoreFile;
import dev.midturn.conformance.inbox.Inbox;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.Input.Mode;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.inbox.QueueInbox;
import dev.midturn.conformance.inbox.ZcoderInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Log;
import dev.midturn.conformance.support.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;

/** One session that is killed, loaded and resumed again and again. */
final class Ordeal {
  private static final List<Moment> MOMENTS =
      List.of(Moment.SUBMIT, Moment.CONSUME, Moment.SHELL, Moment.TURN_END);

  private final Stage stage;
  private final Launcher midturn;
  private final Random random;
  private final Tally tally;
  private final Ledger ledger;
  private final Set<String> toHold = ConcurrentHashMap.newKeySet();
  private final Log<Exchange> held = new Log<>();
  private AcpSession session;

  Ordeal(Stage stage, Launcher midturn, Random random, Tally tally) {
    this.stage = stage;
    this.midturn = midturn;
    this.random = random;
    this.tally = tally;
    ledger = new Ledger(stage, tally);
    session = stage.connect(midturn).initialize().newSession();
  }

  void endure(int kills) {
    stage.model().script(request -> true, this::answer);
    for (int i = 0; i < kills; i++) {
      Moment moment = MOMENTS.get(random.nextInt(MOMENTS.size()));
      workUntil(moment);
      LockSupport.parkNanos(moment.delayNanos(random));
      session.client().process().kill();
      tally.killed(moment);
      recover();
    }
    tally.add(Count.MODEL_REQUESTS, stage.model().requests().size());
  }

  /** The scripted model: some messages are held, some get a command, and the rest get text. */
  private void answer(Exchange exchange) {
    String last = exchange.request().last().text();
    if (toHold.remove(last)) {
      held.add(exchange);
    } else if (last.startsWith("work")) {
      exchange.run(Ledger.command("tool" + UUID.randomUUID()));
    } else {
      exchange.say("ok");
    }
  }

  private void workUntil(Moment moment) {
    String prompt = "prompt " + ledger.newMark();
    toHold.add(prompt);
    session.prompt(prompt);
    Exchange first = awaitHeld(prompt);
    QueueInbox inbox = random.nextBoolean() ? new MidturnInbox(session) : new ZcoderInbox(session);
    Node turn = inbox.target().orElseThrow();

    List<Call> calls = new ArrayList<>(List.of(send(inbox, turn, Mode.STEER, mark -> mark)));
    for (int more = random.nextInt(5); more > 0; more--) {
      calls.add(sendAny(inbox, turn));
    }
    if (moment == Moment.SUBMIT) {
      calls.subList(0, random.nextInt(calls.size())).forEach(Call::response);
      return;
    }
    calls.forEach(Call::result);

    String mark = ledger.newMark();
    switch (moment) {
      case SHELL -> {
        ledger
            .send(inbox, mark, new Input(mark, Mode.FOLLOW_UP, "!" + Ledger.command(mark), turn))
            .result();
        first.say("ok");
        session
            .client()
            .frames()
            .await(
                "the command's approval",
                frame -> frame.is("session/request_permission") && frame.line().contains(mark));
      }
      case TURN_END -> {
        toHold.add(mark);
        ledger.send(inbox, mark, new Input(mark, Mode.FOLLOW_UP, mark, turn)).result();
        first.say("ok");
        awaitHeld(mark).say("done");
        LockSupport.parkNanos(moment.delayNanos(random));
        sendAny(inbox, turn);
      }
      default -> first.say("ok");
    }
  }

  @CanIgnoreReturnValue
  private Call sendAny(Inbox inbox, Node turn) {
    Mode mode = random.nextBoolean() ? Mode.STEER : Mode.FOLLOW_UP;
    return switch (random.nextInt(5)) {
      case 0 -> send(inbox, turn, mode, mark -> "!" + Ledger.command(mark));
      case 1 -> send(inbox, turn, mode, mark -> "work " + mark);
      default -> send(inbox, turn, mode, mark -> mark);
    };
  }

  private Call send(Inbox inbox, Node turn, Mode mode, UnaryOperator<String> text) {
    String mark = ledger.newMark();
    return ledger.send(inbox, mark, new Input(mark, mode, text.apply(mark), turn));
  }

  private Exchange awaitHeld(String text) {
    return held.await(
        "the request for " + text, exchange -> exchange.request().last().text().equals(text));
  }

  private void recover() {
    session.client().process().awaitEnd();
    session = stage.connect(midturn).initialize().load(session.id());
    // Only now: a check before the load would replay the log in the agent's place.
    StoreFile.of(stage).assertIntact();
    MidturnInbox inbox = new MidturnInbox(session);
    assertThat(inbox.target()).as("an open turn after a load").isEmpty();
    tally.add(Count.PARKED, inbox.pending().size());
    assertThat(session.prompt("/queue resume").stopReason()).isEqualTo("end_turn");

    String probe = "probe " + ledger.newMark();
    toHold.add(probe);
    Call turn = session.prompt(probe);
    Exchange history = awaitHeld(probe);
    history.say("ok");
    turn.result();
    ledger.audit(inbox, history.request());
  }
}
