package dev.midturn.it.headless;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.it.BlackBox;
import dev.midturn.it.Java;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;

/** Compiles and runs the example of each Java page, and compares what it prints with the page. */
class JavaExamplesIT extends BlackBox {
  @Test
  void theJavaApiExampleRuns() {
    run(
        "java-api.md",
        "Embedding.java",
        Midturn.root().resolve("acp-agent/target/midturn.jar").toString(),
        List.of());
  }

  /** This module's class path has acp-protocol and nothing of the agent. */
  @Test
  void thePluginClientExampleRuns() {
    run(
        "plugin-client.md",
        "Steering.java",
        System.getProperty("java.class.path"),
        Midturn.command("acp", "--model", "demo"));
  }

  private void run(String page, String program, String classPath, List<String> arguments) {
    String text = Uncheck.get(() -> Files.readString(Midturn.root().resolve("docs").resolve(page)));
    Path source = Midturn.root().resolve("examples").resolve(program);
    List<String> command =
        List.of(Java.program(), "-XX:TieredStopAtLevel=1", "-cp", classPath, source.toString());
    Child example = stage.spawn(Stream.concat(command.stream(), arguments.stream()).toList());

    assertThat(example.awaitEnd()).isZero();
    assertThat(example.output()).isEqualTo(promisedOutput(text));
  }

  private static String promisedOutput(String page) {
    return Pattern.compile("```text\n(.*?)```", Pattern.DOTALL)
        .matcher(page)
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }
}
