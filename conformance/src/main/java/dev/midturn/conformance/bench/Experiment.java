package dev.midturn.conformance.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Gate;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ScriptedModel;
import dev.midturn.conformance.support.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** One way to exercise an agent. Each starts from a new process. */
public enum Experiment {
  START(Quantity.INITIALIZE, Quantity.SHELL_STEER),
  TYPING(Quantity.ENTER, Quantity.ENTER),
  COMMAND(Quantity.COMMAND_SMALL, Quantity.FIRST_COMMAND_LARGE),
  STEER(Quantity.ACKNOWLEDGE, Quantity.NEXT_REQUEST),
  STREAM(Quantity.RELAY, Quantity.RELAY),
  CANCEL(Quantity.CANCEL_STREAM, Quantity.NOW_COMMAND),
  FILES(Quantity.SEARCH_WORD, Quantity.SNAPSHOT_SIZE),
  HISTORY(Quantity.NEXT_REQUEST_LONG, Quantity.LOAD_LONG),
  GUEST(Quantity.GUEST_JOIN, Quantity.GUEST_DELTA),
  TREE(Quantity.FIRST_CHILD, Quantity.TREE_RECEIPT),
  SERVE(Quantity.SERVE_LOST, Quantity.SERVE_MEMORY);

  private static final String TOKEN = "tok~";
  private static final int STEERS_PER_TURN = 100;
  private static final int DELTAS = 20_000;

  private final Quantity first;
  private final Quantity last;

  Experiment(Quantity first, Quantity last) {
    this.first = first;
    this.last = last;
  }

  /** Its rows of the table. */
  Stream<Quantity> rows() {
    return EnumSet.range(first, last).stream().filter(quantity -> quantity.goal != null);
  }

  boolean suits(Subject subject) {
    return switch (this) {
      case START, STREAM -> true;
      case TYPING, COMMAND, STEER ->
          Set.of(Subject.MIDTURN, Subject.CODEX, Subject.PI).contains(subject);
      case CANCEL, FILES, HISTORY, GUEST, TREE, SERVE -> subject == Subject.MIDTURN;
    };
  }

  /** {@code lasting} is a folder that is kept from round to round. */
  void run(Subject subject, Stage stage, Path lasting, Samples samples) {
    stage.model().answerSideRequests();
    switch (this) {
      case START -> start(subject, stage, samples);
      case TYPING -> new EverydayWaits(subject, stage, lasting, samples).firstPrompt();
      case COMMAND -> new EverydayWaits(subject, stage, lasting, samples).commands();
      case STEER -> steer(subject.start(stage), stage.model(), samples);
      case STREAM -> stream(subject.start(stage), stage.model(), samples);
      case CANCEL -> cancel(stage, samples);
      case FILES -> new LargeWorkspaces(stage, lasting, samples).measure();
      case HISTORY -> LongHistory.measure(stage, samples);
      case GUEST -> GuestLatency.measure(stage, samples);
      case TREE -> new TreeCosts(stage, samples).measure();
      case SERVE -> new ServeLoad(stage, samples).measure();
    }
  }

  private static void start(Subject subject, Stage stage, Samples samples) {
    stage.model().script(request -> true, exchange -> exchange.say(TOKEN));
    Driver agent = subject.start(stage);
    agent.prompt("start");
    agent.awaitTurn();
    long started = agent.process().startedNanos();
    agent
        .initialized()
        .ifPresent(answered -> samples.addSpan(Quantity.INITIALIZE, started, answered));
    assertThat(agent.relayed(TOKEN)).hasSize(1);
    samples.addSpan(Quantity.FIRST_TOKEN, started, agent.relayed(TOKEN).get(0));
    samples.addMemory(Quantity.MEMORY, agent.process());
    if (subject == Subject.MIDTURN) {
      steerFromAShell(agent, stage, samples);
    }
  }

  private static void steerFromAShell(Driver agent, Stage stage, Samples samples) {
    CompletableFuture<?> asked = new CompletableFuture<>();
    stage.model().script(request -> true, exchange -> asked.complete(null));
    agent.prompt("again");
    Wait.of("the second request", asked);
    Child steer = stage.spawn(Midturn.command("steer", "text"));
    assertThat(steer.awaitEnd()).isZero();
    samples.addSpan(Quantity.SHELL_STEER, steer.startedNanos(), System.nanoTime());
  }

  private static void steer(Driver agent, ScriptedModel model, Samples samples) {
    steerATurn(agent, model, samples, "first");
    steerATurn(agent, model, samples, "second");
  }

  private static void steerATurn(Driver agent, ScriptedModel model, Samples samples, String name) {
    agent.prompt(name);
    Exchange step = model.next();
    for (int i = 0; i < STEERS_PER_TURN; i++) {
      String text = name + " steer " + i;
      Duration took = agent.steer(text);
      samples.add(Quantity.ACKNOWLEDGE, took);
      samples.add(Quantity.ACKNOWLEDGE_P99, took);
      long ended = System.nanoTime();
      step.say("ok");
      step = model.next();
      samples.addSpan(Quantity.NEXT_REQUEST, ended, step.arrivedNanos());
      assertThat(step.request().last().text()).isEqualTo(text);
    }
    step.say("done");
    agent.awaitTurn();
  }

  private static void stream(Driver agent, ScriptedModel model, Samples samples) {
    agent.prompt("start");
    Exchange response = model.next();
    long begun = System.nanoTime();
    response.stream(TOKEN, DELTAS).say(".");
    samples.addSpan(Quantity.RELAY, begun, agent.awaitTurn());
    assertThat(agent.relayed(TOKEN).size()).isEqualTo(DELTAS);
  }

  private static void cancel(Stage stage, Samples samples) {
    AcpSession session = stage.connect(Midturn.acp()).initialize().newSession();
    Call turn = session.prompt("stream");
    stage.model().next().stream(TOKEN);
    session.awaitUpdate("agent_message_chunk", TOKEN);
    samples.add(Quantity.CANCEL_STREAM, timeCancel(session, turn));

    Gate gate = stage.gateInWorkspace();
    turn = session.prompt("command");
    stage.model().next().run(gate.command());
    gate.awaitEntered();
    samples.add(Quantity.CANCEL_COMMAND, timeCancel(session, turn));

    session.prompt("now");
    stage.model().next().stream("cut here");
    session.awaitUpdate("agent_message_chunk", "cut here");
    gate = stage.gateInWorkspace();
    timeUrgentSteer(stage, session, Quantity.NOW_STREAM, samples).run(gate.command());
    gate.awaitEntered();
    timeUrgentSteer(stage, session, Quantity.NOW_COMMAND, samples).say("done");
  }

  private static Exchange timeUrgentSteer(
      Stage stage, AcpSession session, Quantity quantity, Samples samples) {
    long sent = System.nanoTime();
    new MidturnInbox(session).steer(quantity.name(), "now");
    Exchange next = stage.model().next();
    assertThat(next.request().last().text()).isEqualTo(quantity.name());
    samples.addSpan(quantity, sent, next.arrivedNanos());
    return next;
  }

  private static Duration timeCancel(AcpSession session, Call turn) {
    long sent = System.nanoTime();
    session.cancel();
    assertThat(turn.stopReason()).isEqualTo("cancelled");
    return Duration.ofNanos(turn.response().nanos() - sent);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
