package dev.midturn.it.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.it.BlackBox;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rule D8, with each budget set low. */
class BudgetsIT extends BlackBox {
  @ParameterizedTest
  @CsvSource({
    "--max-requests, 2,    max_turn_requests, request",
    "--max-tokens,   1500, max_tokens,        token",
    "--max-cost,     1.5,  max_tokens,        cost"
  })
  void aSpentBudgetEndsTheTurnAndLeavesInputParked(
      String option, String limit, String stopReason, String name) {
    configure("input-price = 1000\noutput-price = 1000\n");
    AcpSession session = session(option, limit);
    MidturnInbox inbox = new MidturnInbox(session);
    Call turn = session.prompt("start");
    for (String steer : List.of("S1", "S2")) {
      Exchange step = model.next();
      inbox.steer(steer);
      step.usage(900, 100).say("ok");
    }

    assertThat(turn.stopReason()).isEqualTo(stopReason);
    assertThat(turn.result().get("_meta", "midturn").keys()).isNotEmpty();
    assertThat(session.saidDuring(turn)).containsIgnoringCase(name).contains("/queue resume");
    assertThat(inbox.pending()).containsExactly("S2");

    Call resumed = session.prompt("/queue resume");
    model.next().say("a new turn has a new budget");
    assertThat(resumed.stopReason()).isEqualTo("end_turn");
  }

  @Test
  void aCostBudgetWithNoPriceFailsTheTurnBeforeAnyRequest() {
    Call turn = session("--max-cost", "1").prompt("start");

    assertThat(turn.error().get("message").text())
        .contains("--max-cost", "input-price and output-price under [openai/scripted]");
    assertThat(model.requests()).isEmpty();
  }

  @Test
  void timeIsCheckedBeforeTheNextRequest() {
    AcpSession session = session("--max-seconds", "2");
    MidturnInbox inbox = new MidturnInbox(session);
    model.script(request -> true, exchange -> exchange.run("sleep 0.2"));
    Call turn = session.prompt("start");
    inbox.followUp("F1");

    assertThat(turn.stopReason()).isEqualTo("max_turn_requests");
    assertThat(turn.took()).isGreaterThanOrEqualTo(Duration.ofSeconds(2));
    assertThat(session.saidDuring(turn)).containsAnyOf("second", "time");
    assertThat(inbox.pending()).containsExactly("F1");
  }

  @Test
  void timeAlsoEndsTheWaitForARetry() {
    AcpSession session = session("--max-seconds", "2");
    Call turn = session.prompt("start");
    model.next().throttle(Duration.ofMinutes(4));
    assertThat(turn.stopReason()).isEqualTo("max_turn_requests");
    assertThat(session.saidDuring(turn)).contains("--max-seconds");
    assertThat(model.requests()).hasSize(1);
  }

  @Test
  void timeAlsoCutsOffAServerThatHasGoneSilentAndKeepsWhatItSaid() {
    AcpSession session = session("--max-seconds", "3");
    Call turn = session.prompt("start");
    Exchange silent = model.next().stream("half");
    new MidturnInbox(session).followUp("F1");

    assertThat(turn.stopReason()).isEqualTo("max_turn_requests");
    assertThat(session.saidDuring(turn)).contains("--max-seconds");
    silent.awaitHangUp();

    session.prompt("/queue resume");
    assertThat(model.next().shape()).containsExactly("user:start", "assistant", "user:F1");
  }

  @Test
  void aTaskThatFinishesOnItsLastRequestHasSucceeded() {
    Call turn = session("--max-requests", "2").prompt("start");
    model.next().run("true");
    model.next().say("done");

    assertThat(turn.stopReason()).isEqualTo("end_turn");
  }
}
