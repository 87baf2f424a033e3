package dev.midturn.conformance.bench;

import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.model.Authority;
import dev.midturn.conformance.model.ScriptedModel;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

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
    return new Table(samples).render(experiments);
  }

  private static void take(Experiment experiment, Subject subject, Stage homes, Samples samples) {
    if (!experiment.suits(subject)) {
      return;
    }
    // So that the garbage of one measurement is not collected during the next.
    System.gc();
    Stage stage = new Stage("workspace", ScriptedModel.vouchedForBy(AUTHORITY));
    Path root = stage.write("../root.pem", AUTHORITY.rootPem()).normalize();
    stage.environment().put("SSL_CERT_FILE", root.toString());
    stage.environment().put("NODE_EXTRA_CA_CERTS", root.toString());
    subject.configure(stage, homes.folder(subject.toString()));
    stage.play(
        experiment + " failed for " + subject,
        () -> experiment.run(subject, stage, homes.workspace(), samples));
  }
}
