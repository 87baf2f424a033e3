package dev.midturn.conformance.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.midturn.conformance.model.ScriptedModel;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Command lines for the midturn of this checkout, which the property {@code midturn.root} names.
 * The variable {@code MIDTURN_LAUNCHER} names another, such as an installed package's.
 */
public final class Midturn {
  @GuardedBy("Midturn.class")
  private static boolean prepared;

  private Midturn() {}

  public static Path root() {
    return Path.of(System.getProperty("midturn.root", ".")).toAbsolutePath().normalize();
  }

  /** {@code bin/midturn} with {@code arguments}. */
  public static List<String> command(String... arguments) {
    String own = root().resolve("bin/midturn").toString();
    return concat(List.of(System.getenv().getOrDefault("MIDTURN_LAUNCHER", own)), arguments);
  }

  /** {@code bin/midturn} with {@code arguments}, then the options that name the stage's model. */
  public static List<String> onModel(Stage stage, String... arguments) {
    return concat(
        command(arguments),
        "--model",
        "openai/" + ScriptedModel.NAME,
        "--base-url",
        stage.model().url());
  }

  /** {@code midturn acp} on the stage's model, with more options. */
  public static Launcher acp(String... options) {
    return stage -> stage.spawn(concat(onModel(stage, "acp"), options));
  }

  /** Starts midturn once as the user would, so that what a first start builds is not timed. */
  public static synchronized void prepare() {
    if (prepared) {
      return;
    }
    for (List<String> command : List.of(command("--version"), command("serve", "--version"))) {
      try (Child child = Child.start(new ProcessBuilder(command))) {
        // No limit: this may be a whole Maven build.
        child.handle().onExit().join();
        assertThat(child.awaitEnd()).as("%s: %s", command, child.errors()).isZero();
      }
    }
    prepared = true;
  }

  private static List<String> concat(List<String> head, String... tail) {
    return Stream.concat(head.stream(), Stream.of(tail)).toList();
  }
}
