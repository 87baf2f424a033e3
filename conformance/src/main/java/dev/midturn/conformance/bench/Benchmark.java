package dev.midturn.conformance.bench;

import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.model.Authority;
import dev.midturn.conformance.model.ScriptedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;

/** The interleaved run. */
public final class Benchmark {
  private static final Authority AUTHORITY = new Authority();

  private Benchmark() {}

  /** Runs the chosen experiments and gives the table. */
  public static String run(Set<Experiment> experiments, int rounds, Consumer<String> progress) {
    Map<Subject, Samples> samples = new EnumMap<>(Subject.class);
    try (Stage homes = new Stage()) {
      for (Subject subject : Subject.values()) {
        if (subject.isInstalled()) {
          // Not counted: a first start fills caches and makes databases.
          take(Experiment.START, subject, homes, new Samples());
          samples.put(subject, new Samples());
        } else {
          progress.accept(subject + " is not on PATH, and is not measured");
        }
      }
      for (int round = 1; round <= rounds; round++) {
        progress.accept("round " + round + " of " + rounds);
        for (Experiment experiment : experiments) {
          samples.forEach((subject, own) -> take(experiment, subject, homes, own));
        }
      }
    }
    return new Table(samples)
        .render(Row.ALL.stream().filter(row -> experiments.contains(row.experiment())).toList());
  }

  private static void take(Experiment experiment, Subject subject, Stage homes, Samples samples) {
    if (!experiment.suits(subject)) {
      return;
    }
    // So that the garbage of one measurement is not collected during the next.
    System.gc();
    Stage stage = new Stage("workspace", ScriptedModel.vouchedForBy(AUTHORITY));
    try (stage) {
      Path root =
          Uncheck.get(
              () ->
                  Files.writeString(stage.folder("tls").resolve("root.pem"), AUTHORITY.rootPem()));
      stage.environment().put("SSL_CERT_FILE", root.toString());
      stage.environment().put("NODE_EXTRA_CA_CERTS", root.toString());
      subject.configure(stage, homes.folder(subject.toString()));
      experiment.run(subject, stage, homes.workspace(), samples);
    } catch (AssertionError e) {
      throw new AssertionError(
          experiment + " failed for " + subject + ": " + e.getMessage() + "\n" + stage.transcript(),
          e);
    }
  }
}
