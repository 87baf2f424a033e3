package dev.midturn.conformance.kit;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.inbox.Dialect;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One scenario in one dialect, or in plain ACP if {@code dialect} is null. */
public record Scenario(Method method, @Nullable Dialect dialect) {
  private static final List<Class<?>> SOURCES =
      List.of(
          AdmissionScenarios.class,
          DeliveryScenarios.class,
          CommandScenarios.class,
          GoalScenarios.class,
          TimingScenarios.class,
          RevisionScenarios.class,
          StoppingScenarios.class,
          RecoveryScenarios.class,
          V2Scenarios.class,
          ChildScenarios.class);

  /** Every scenario, in the order of the rules. */
  public static List<Scenario> all() {
    return SOURCES.stream()
        .flatMap(source -> Stream.of(source.getDeclaredMethods()))
        .filter(method -> method.isAnnotationPresent(Checks.class))
        .flatMap(Scenario::inEachDialect)
        .sorted(Comparator.comparing(Scenario::rule).thenComparing(Scenario::title))
        .toList();
  }

  private static Stream<Scenario> inEachDialect(Method method) {
    if (method.getParameterTypes()[0] == PromptTrial.class) {
      return Stream.of(new Scenario(method, Dialect.V2));
    } else if (method.getParameterCount() == 1) {
      return Stream.of(new Scenario(method, null));
    }
    return Stream.of(Dialect.values())
        .filter(dialect -> dialect.provides(method.getParameterTypes()[1]))
        .map(dialect -> new Scenario(method, dialect));
  }

  public Rule rule() {
    return method.getAnnotation(Checks.class).value();
  }

  public boolean needsProcess() {
    return method.getAnnotation(Checks.class).needsProcess();
  }

  /** The method's name as words, and the dialect. */
  public String title() {
    String words = method.getName().replaceAll("([A-Z]|\\d+)", " $1").toLowerCase(Locale.ROOT);
    return words + " [" + (dialect == null ? "acp" : dialect) + "]";
  }

  void play(Stage stage, Launcher launcher) throws Throwable {
    try {
      if (dialect == null) {
        method.invoke(null, new Trial(stage, launcher));
      } else if (dialect == Dialect.V2) {
        method.invoke(null, new PromptTrial(stage, launcher, true));
      } else {
        Trial trial = new Trial(stage, launcher);
        method.invoke(null, trial, trial.inbox(dialect));
      }
    } catch (InvocationTargetException e) {
      throw requireNonNullElse(e.getCause(), e);
    }
  }

  @Override
  public String toString() {
    return rule() + " " + title();
  }
}
