package dev.midturn.conformance.cli;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.inbox.Dialect;
import dev.midturn.conformance.kit.Fates;
import dev.midturn.conformance.kit.Kit;
import dev.midturn.conformance.kit.Outcome;
import dev.midturn.conformance.kit.Outcome.Verdict;
import dev.midturn.conformance.kit.Report;
import dev.midturn.conformance.kit.Rule;
import dev.midturn.conformance.kit.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** Runs the kit, and is the parent of the other commands. */
@Command(
    name = "midturn-conformance",
    customSynopsis = "midturn-conformance [OPTIONS] -- AGENT COMMAND...",
    description = {
      "Runs the input scenarios against an ACP agent, on a scripted model.",
      "{modelUrl} in the command and in --env stands for that model's base URL."
    },
    subcommands = {CrashCommand.class, RaceCommand.class, BenchCommand.class},
    sortOptions = false)
public final class KitCommand implements Callable<Integer> {
  private static final String MODEL_URL = "{modelUrl}";

  @Option(
      names = "--env",
      paramLabel = "NAME=VALUE",
      description = "Sets a variable for the agent, which inherits only PATH and JAVA_HOME.")
  private Map<String, String> environment = new HashMap<>();

  @Option(
      names = "--rule",
      paramLabel = "RULE",
      split = ",",
      description = "Runs only these rules, such as A2,D1.")
  private Set<Rule> rules = EnumSet.noneOf(Rule.class);

  @Option(
      names = "--dialect",
      paramLabel = "NAME",
      split = ",",
      description = "Runs only these of: ${COMPLETION-CANDIDATES}.")
  private Set<Dialect> dialects = EnumSet.noneOf(Dialect.class);

  @Option(
      names = "--fates",
      description =
          "Instead of the scenarios, shows what a retry, a race and a kill do to a steer.")
  private boolean fates;

  @Option(names = "--junit", paramLabel = "FILE", description = "Also writes JUnit XML.")
  private @Nullable Path junit;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Parameters(hidden = true)
  private List<String> command = new ArrayList<>();

  public static void main(String[] arguments) {
    CommandLine line =
        new CommandLine(new KitCommand())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false);
    try {
      System.exit(
          line.setExecutionExceptionHandler((e, unused, parsed) -> fail(e)).execute(arguments));
    } catch (AssertionError e) {
      System.exit(fail(e));
    }
  }

  private static int fail(Throwable cause) {
    System.err.println("midturn-conformance: " + cause.getMessage());
    return ExitCode.USAGE;
  }

  @Override
  public Integer call() throws IOException {
    if (command.isEmpty()) {
      throw new IllegalArgumentException("give the agent's command after --, or see --help");
    }
    Kit kit = new Kit(this::launch);
    System.out.println("dialects: " + kit.dialects());
    if (fates) {
      new Fates(this::launch, kit.dialects()).report(System.out::println);
      return ExitCode.OK;
    }
    List<Outcome> outcomes = new ArrayList<>();
    for (Scenario scenario : Scenario.all()) {
      if (isChosen(rules, scenario.rule()) && isChosen(dialects, scenario.dialect())) {
        Outcome outcome = kit.run(scenario);
        outcomes.add(outcome);
        if (scenario.dialect() == null || kit.dialects().contains(scenario.dialect())) {
          System.out.println(Report.describe(outcome));
        }
      }
    }
    Report report = new Report(outcomes);
    System.out.println("\n" + report.summary());
    if (junit != null) {
      report.writeJUnit(junit);
    }
    return report.count(Verdict.FAIL) == 0 ? 0 : 1;
  }

  private static <T> boolean isChosen(Set<T> chosen, @Nullable T value) {
    return chosen.isEmpty() || chosen.contains(value);
  }

  private Child launch(Stage stage) {
    String url = stage.model().url();
    environment.forEach(
        (name, value) -> stage.environment().put(name, value.replace(MODEL_URL, url)));
    List<String> words = new ArrayList<>(command);
    words.replaceAll(word -> word.replace(MODEL_URL, url));
    // The agent starts in a scratch workspace, where a relative path would name nothing.
    if (words.get(0).contains("/")) {
      words.set(0, Path.of(words.get(0)).toAbsolutePath().toString());
    }
    return stage.spawn(words);
  }
}
