package dev.midturn.conformance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.crash.Tally.Count;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.inbox.Inbox;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.Input.Mode;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.inbox.QueueInbox;
import dev.midturn.conformance.inbox.ZcoderInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** One session that is killed, loaded and resumed again and again. */
final class AgentOrdeal extends Ordeal {
  private static final List<Moment> MOMENTS =
      List.of(Moment.SUBMIT, Moment.CONSUME, Moment.SHELL, Moment.TURN_END);

  private final Ledger ledger;

  private AcpSession session;

  AgentOrdeal(Stage stage, Launcher midturn, Random random, Tally tally) {
    super(stage, midturn, random, tally);
    ledger = new Ledger(stage, tally);
    session = stage.connect(midturn).initialize().newSession();
  }

  @Override
  void endure(int kills) {
    stage.model().script(request -> true, AgentOrdeal::answer);
    for (int i = 0; i < kills; i++) {
      Moment moment = MOMENTS.get(random.nextInt(MOMENTS.size()));
      workUntil(moment);
      session = killAndLoad(session, moment);
      recover();
    }
  }

  /** The scripted model: some messages get a command, and the rest get text. */
  private static void answer(Exchange exchange) {
    if (exchange.request().last().text().startsWith("work")) {
      exchange.run(Ledger.command("tool" + UUID.randomUUID()));
    } else {
      exchange.say("ok");
    }
  }

  private void workUntil(Moment moment) {
    String prompt = "prompt " + ledger.newMark();
    Supplier<Exchange> held = hold(prompt);
    session.prompt(prompt);
    Exchange first = held.get();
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
        Supplier<Exchange> last = hold(mark);
        ledger.send(inbox, mark, new Input(mark, Mode.FOLLOW_UP, mark, turn)).result();
        first.say("ok");
        last.get().say("done");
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

  private void recover() {

    MidturnInbox inbox = new MidturnInbox(session);
    assertThat(inbox.target()).as("an open turn after a load").isEmpty();
    tally.add(Count.PARKED, inbox.pending().size());
    assertThat(session.prompt("/queue resume").stopReason()).isEqualTo("end_turn");

    String probe = "probe " + ledger.newMark();
    Supplier<Exchange> held = hold(probe);
    Call turn = session.prompt(probe);
    Exchange history = held.get();
    history.say("ok");
    turn.result();
    ledger.audit(inbox, history.request());
  }
}
