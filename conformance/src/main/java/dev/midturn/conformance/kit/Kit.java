package dev.midturn.conformance.kit;

import static java.util.stream.Collectors.joining;

import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.inbox.Dialect;
import dev.midturn.conformance.kit.Outcome.Verdict;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.NotOffered;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs scenarios against one agent. */
public final class Kit {
  private final Launcher launcher;
  private final List<Dialect> dialects = new ArrayList<>();

  /** Starts the agent once for each version of ACP, to read what it offers. */
  public Kit(Launcher launcher) {
    this.launcher = launcher;
    Stage stage = new Stage();
    stage.play(
        "at its start",
        () -> {
          Node offer = stage.connect(launcher).initialize().offer();
          stage.crash();
          Node offerOfV2 = stage.connect(launcher).initializeV2().offer();
          Stream.of(Dialect.values())
              .filter(dialect -> dialect.offeredIn(dialect == Dialect.V2 ? offerOfV2 : offer))
              .forEach(dialects::add);
        });
  }

  public List<Dialect> dialects() {
    return dialects;
  }

  public Outcome run(Scenario scenario) {
    Dialect dialect = scenario.dialect();
    if (dialect != null && !dialects.contains(dialect)) {
      return new Outcome(
          scenario, Verdict.NOT_OFFERED, "the dialect is not advertised", "", Duration.ZERO);
    }
    long start = System.nanoTime();
    Verdict verdict = Verdict.PASS;
    String detail = "";
    String transcript = "";
    Stage stage = new Stage();
    try (stage) {
      scenario.play(stage, launcher);
    } catch (NotOffered e) {
      verdict = Verdict.NOT_OFFERED;
      detail = String.valueOf(e.getMessage());
    } catch (Throwable failure) {
      verdict = Verdict.FAIL;
      detail = describe(failure);
      transcript = stage.transcript();
    }
    return new Outcome(
        scenario, verdict, detail, transcript, Duration.ofNanos(System.nanoTime() - start));
  }

  private static String describe(Throwable failure) {
    String message =
        failure instanceof AssertionError
            ? String.valueOf(failure.getMessage())
            : failure.toString();
    return message.strip()
        + Stream.of(failure.getStackTrace())
            .filter(frame -> frame.getClassName().endsWith("Scenarios"))
            .map(frame -> "\nat " + frame.getFileName() + ":" + frame.getLineNumber())
            .collect(joining());
  }
}
