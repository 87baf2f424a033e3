package dev.midturn.conformance.kit;

import static dev.midturn.conformance.kit.PromptTrial.times;
import static java.util.stream.Collectors.joining;

import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.inbox.Dialect;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.SteeringInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.support.Node;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * What becomes of a steer that is retried, that races the end of its turn, or whose agent is
 * killed. This judges nothing: it compares what the client was told with what the model then sees.
 */
public record Fates(Launcher launcher, List<Dialect> dialects) {
  private static final int RACES = 20;

  /** Time for an agent that answers nothing yet to store or pass on what it has read. */
  private static final Duration GRACE = Duration.ofMillis(500);

  /** The ways in that several agents have. */
  private enum Way {
    V2_PROMPT("v2 prompt"),
    STEERING("_session/steering"),
    V1_PROMPT("v1 prompt");

    final String label;

    Way(String label) {
      this.label = label;
    }

    Call send(PromptTrial trial, String mark) {
      return this == STEERING
          ? new SteeringInbox(trial.session())
              .send(new Input(mark, Input.Mode.STEER, mark, Node.object()))
          : trial.send(mark);
    }

    boolean isTaken(Call call) {
      return !call.failed() && !call.result().get("outcome").is("promptRequired");
    }

    void awaitEnd(PromptTrial trial, Call call) {
      call.response();
      if (this != STEERING) {
        trial.awaitEnd(call);
      }
    }
  }

  /** Prints a line for each experiment in each way that the agent offers. */
  public void report(Consumer<String> lines) {
    for (Way way : Way.values()) {
      if (way == Way.V1_PROMPT
          || dialects.contains(way == Way.STEERING ? Dialect.STEERING : Dialect.V2)) {
        lines.accept(run(way, "retry", Fates::retry));
        lines.accept(run(way, "race", Fates::race));
        lines.accept(run(way, "kill", Fates::kill));
      }
    }
  }

  private String run(Way way, String name, BiFunction<PromptTrial, Way, String> experiment) {
    String result;
    try (Stage stage = new Stage()) {
      result = experiment.apply(new PromptTrial(stage, launcher, way == Way.V2_PROMPT), way);
    } catch (AssertionError e) {
      result = "not measured: " + String.valueOf(e.getMessage()).strip().replaceAll("\\s+", " ");
    }
    return String.format("%-19s%-7s%s", way.label, name, result);
  }

  /** The client has missed the answer, and sends the same again. */
  private static String retry(PromptTrial trial, Way way) {
    Exchange first = trial.begin();
    String mark = trial.mark();
    List<Call> calls = List.of(way.send(trial, mark), way.send(trial, mark));
    settle(trial);
    first.say("ok");
    awaitRest(trial, way, calls);
    return fate(calls.stream().anyMatch(way::isTaken), times(trial.probe(), mark));
  }

  /** The steer is sent from just before to well after the turn's last response ends. */
  private static String race(PromptTrial trial, Way way) {
    Map<String, Boolean> taken = new LinkedHashMap<>();
    for (int round = 0; round < RACES; round++) {
      Exchange first = trial.begin();
      String mark = trial.mark();
      first.say("ok");
      LockSupport.parkNanos(100_000L * round * round);
      Call call = way.send(trial, mark);
      awaitRest(trial, way, List.of(call));
      taken.put(mark, way.isTaken(call));
    }
    ModelRequest history = trial.probe();
    Map<String, Integer> counts = new TreeMap<>();
    taken.forEach((mark, told) -> counts.merge(fate(told, times(history, mark)), 1, Integer::sum));
    return counts.entrySet().stream()
        .map(it -> it.getValue() + " " + it.getKey())
        .collect(joining(", "));
  }

  /** As a careful client would, it sends the steer again only if it never got an answer. */
  private static String kill(PromptTrial trial, Way way) {
    trial.probe();
    trial.begin();
    String mark = trial.mark();
    Call call = way.send(trial, mark);
    settle(trial);
    boolean answered = call.answered();
    trial.crash().result();
    String how = answered ? "" : ", by the client's retry";
    if (!answered) {
      call = trial.send(mark);
      trial.awaitEnd(call);
    } else if (trial.session().said().contains("/queue resume")) {
      trial.awaitEnd(trial.session().prompt("/queue resume"));
      how = ", by /queue resume as the agent advised";
    }
    return fate(way.isTaken(call), times(trial.probe(), mark)) + how;
  }

  private static void settle(PromptTrial trial) {
    trial.catchUp();
    LockSupport.parkNanos(GRACE.toNanos());
  }

  private static void awaitRest(PromptTrial trial, Way way, List<Call> calls) {
    trial.awaitEnd(trial.opening());
    calls.forEach(call -> way.awaitEnd(trial, call));
  }

  private static String fate(boolean taken, long times) {
    if (times > 1) {
      return "doubled";
    } else if (taken) {
      return times == 1 ? "delivered" : "lost";
    }
    return times == 0 ? "handed back" : "delivered though refused";
  }
}
