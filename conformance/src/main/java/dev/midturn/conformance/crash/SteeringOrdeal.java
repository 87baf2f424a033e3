package dev.midturn.conformance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.crash.Tally.Count;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest.Role;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Node;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** One session that is killed again and again around held calls and edits. */
final class SteeringOrdeal extends Ordeal {
  private static final List<Moment> MOMENTS = List.of(Moment.HOLD, Moment.RELEASE);
  private static final ToolUse RELEASE = ToolUse.of("run_held");

  private AcpSession session;

  SteeringOrdeal(Stage stage, Launcher midturn, Random random, Tally tally) {
    super(stage, midturn, random, tally);
    session = stage.connect(midturn).initialize().newSession();
  }

  @Override
  void endure(int kills) {
    stage
        .model()
        .script(request -> request.last().role() == Role.TOOL, exchange -> exchange.say("ok"));
    for (int i = 0; i < kills; i++) {
      String mark = "mark" + i + "x";
      Moment moment = MOMENTS.get(tally.kills() % MOMENTS.size());
      killAroundHeldCalls(mark, moment);
      assertThat(stage.read("ran").lines()).as("commands that ran").doesNotHaveDuplicates();
    }
  }

  private void killAroundHeldCalls(String mark, Moment moment) {
    session.prompt("prompt " + mark);
    Exchange response = next(request -> request.last().text().equals("prompt " + mark));
    MidturnInbox inbox = new MidturnInbox(session);
    Node receipt = inbox.steer("old " + mark, "hold");
    tally.add(Count.ACKNOWLEDGED, 1);
    Call edit = inbox.edit(receipt, "prompt", Blocks.text("new " + mark));
    response.call(
        Stream.of("a", "b", "c")
            .map(name -> ToolUse.of("run_command", "command", Ledger.command(mark + name)))
            .toArray(ToolUse[]::new));
    if (moment == Moment.RELEASE) {
      next(request -> request.last().text().endsWith(" " + mark)).call(RELEASE);
    }
    session = killAndLoad(session, moment);
    while (stage.model().waiting() > 0) {
      var unused = stage.model().next(); // The killed agent had made it.
    }

    boolean parked = !new MidturnInbox(session).pending().isEmpty();
    Call turn = session.prompt(parked ? "/queue resume" : "after " + mark);
    Exchange after = next(request -> request.last().text().endsWith(" " + mark));
    after.call(RELEASE);
    turn.result();
    List<String> versions = after.request().delivered("old " + mark, "new " + mark);
    assertThat(versions).as("the versions of the steer in history").hasSize(1);
    if (edit.answered()) {
      assertThat(versions).containsExactly((edit.failed() ? "old " : "new ") + mark);
    }
    assertThat(stage.model().lastRequest().last().text())
        .as("held calls after a restart")
        .contains("No call is held");
    if (moment == Moment.HOLD) {
      assertThat(stage.read("ran")).as("commands that were never released").doesNotContain(mark);
    }
  }
}
