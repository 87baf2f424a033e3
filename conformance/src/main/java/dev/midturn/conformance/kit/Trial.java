package dev.midturn.conformance.kit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Question;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.inbox.Dialect;
import dev.midturn.conformance.inbox.Inbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.NotOffered;
import dev.midturn.conformance.support.Wait;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A session of the agent under test, with the moves that scenarios share. */
final class Trial {
  private final Stage stage;
  private final Launcher launcher;
  private final List<Inbox> inboxes = new ArrayList<>();
  private AcpSession session;
  private @Nullable Call turn;

  Trial(Stage stage, Launcher launcher) {
    this.stage = stage;
    this.launcher = launcher;
    stage.model().answerSideRequests();
    session = connect(stage, launcher).newSession();
  }

  private static AcpClient connect(Stage stage, Launcher launcher) {
    Node meta = Node.object("midturn", Node.object("queueUpdates", true));
    return stage
        .connect(launcher)
        .initialize("clientCapabilities", Node.object("subagents", Node.object(), "_meta", meta));
  }

  Stage stage() {
    return stage;
  }

  AcpSession session() {
    return session;
  }

  AcpClient client() {
    return session.client();
  }

  Inbox inbox(Dialect dialect) {
    Inbox inbox = dialect.inbox(session);
    inboxes.add(inbox);
    return inbox;
  }

  /** The prompt that {@link #begin} last sent. */
  Call turn() {
    return requireNonNull(turn);
  }

  /** Prompts "start" and waits for the model request. */
  @CanIgnoreReturnValue
  Exchange begin() {
    return begin("start");
  }

  @CanIgnoreReturnValue
  Exchange begin(String prompt) {
    turn = session.prompt(prompt);
    return next();
  }

  /** Prompts "start", and has the model call a command that is running when this returns. */
  @CanIgnoreReturnValue
  Gate beginSlowTool() {
    Gate gate = stage.gate();
    Exchange first = begin();
    first.run(gate.command());
    gate.awaitEntered();
    return gate;
  }

  /** Prompts "start", and has the model call a command that waits for permission. */
  Question beginQuestion(String command) {
    client().holdQuestions();
    Exchange first = begin();
    first.run(command);
    Wait.until(
        "a permission request or the next model request",
        () -> client().questionsHeld() > 0 || stage.model().waiting() > 0);
    require(client().questionsHeld() > 0, "the agent runs commands without asking");
    return client().nextQuestion();
  }

  Exchange next() {
    return stage.model().next();
  }

  /** Answers {@code exchange} with text, and waits for the request that must follow. */
  Exchange answer(Exchange exchange) {
    exchange.say("ok");
    Wait.until("another model request", () -> stage.model().waiting() > 0 || turn().answered());
    assertThat(turn().answered()).as("the turn ended, though input was waiting").isFalse();
    return next();
  }

  /** Answers {@code exchange} with text, which must end the turn. */
  void finish(Exchange exchange) {
    exchange.say("done");
    Wait.until("the prompt's result", () -> stage.model().waiting() > 0 || turn().answered());
    assertThat(stage.model().waiting()).as("model requests after the last answer").isZero();
    assertThat(turn().stopReason()).isEqualTo("end_turn");
  }

  /** Runs one more plain turn, whose request shows all that is in history. */
  ModelRequest probe() {
    Exchange exchange = begin("probe");
    assertThat(exchange.request().last().text()).endsWith("probe");
    finish(exchange);
    return exchange.request();
  }

  void cancel() {
    session.cancel();
    assertThat(turn().stopReason()).isEqualTo("cancelled");
  }

  /** Interrupts, and says whether the turn goes on with its queue. */
  boolean interrupt() {
    requireMethod("session/interrupt");
    return session
        .call("_midturn/session/interrupt", "continueQueued", true)
        .result()
        .get("continued")
        .is(true);
  }

  /** Kills the agent with SIGKILL, starts it again and loads the session. */
  void crash() {
    require(
        client().offer().get("agentCapabilities", "loadSession").is(true),
        "sessions cannot be loaded");
    stage.crash();
    session = connect(stage, launcher).load(session.id());
    inboxes.forEach(inbox -> inbox.moveTo(session));
  }

  void requireMethod(String midturnMethod) {
    require(
        Dialect.midturnMethods(client().offer()).contains(midturnMethod),
        midturnMethod + " is not advertised");
  }

  /** Ends the scenario as not offered unless {@code offered}. */
  void require(boolean offered, String otherwise) {
    if (!offered) {
      throw new NotOffered(otherwise);
    }
  }
}
