package dev.midturn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.support.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The launcher and its class-data archives, in a copy laid out as the packaged archive is. */
class LauncherIT extends BlackBox {
  private static final Path JAR = Midturn.root().resolve("acp-agent/target/midturn.jar");

  @ParameterizedTest
  @ValueSource(strings = {"local", "remote"})
  void eachArchiveTrainingPlaysToItsEnd(String part) {
    Child training =
        stage.spawn(
            List.of(
                Java.program(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                JAR.toString(),
                "dev.midturn.cli.ArchiveTraining",
                part));

    assertThat(training.awaitEnd()).isZero();
  }

  @Test
  void twoFirstStartsAtOnceLeaveAnArchiveThatFitsAndAChangedJarGetsANewOne() throws IOException {
    Path launcher =
        Files.copy(
            Midturn.root().resolve("bin/midturn"),
            stage.folder("copy/bin").resolve("midturn"),
            StandardCopyOption.COPY_ATTRIBUTES);
    Path jar = Files.copy(JAR, stage.folder("copy/lib").resolve("midturn.jar"));
    // With this, a start fails unless it has an archive that fits, and it lists where classes come
    // from.
    stage.environment().put("MIDTURN_JAVA_OPTS", "-Xshare:on -Xlog:class+load:stderr");
    List<String> version = List.of(launcher.toString(), "--version");

    List.of(stage.spawn(version), stage.spawn(version)).forEach(LauncherIT::assertShares);
    Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
    assertShares(stage.spawn(version));
  }

  private static void assertShares(Child start) {
    start
        .handle()
        .onExit()
        .join(); // Building an archive on a loaded machine outlasts the usual wait.
    assertThat(start.awaitEnd()).isZero();
    assertThat(start.output()).matches("midturn [\\d.]+\n");
    assertThat(start.errors()).contains("dev.midturn.cli.Main source: shared objects file");
  }

  @Test
  void commandsGetTheUsersVariablesWhateverTheirNames() {
    List<String> line =
        List.of(
            "env",
            "app.profile=it's $x\nand \\more",
            "BASH_FUNC_greet%%=() { echo hello; }",
            "cache=mine",
            "OLDPWD=/",
            Midturn.root().resolve("bin/midturn").toString(),
            "run",
            "--model=demo",
            "--approve=all",
            "-p",
            "!greet; printenv app.profile cache OLDPWD; env | grep -c CARRIED; true");

    Child run = stage.spawn(line);

    assertThat(run.awaitEnd()).isZero();
    assertThat(run.output()).isEqualTo("hello\nit's $x\nand \\more\nmine\n/\n0\nExit status 0.\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"})
  void optionsForTheUsersJavaReachCommandsAndOnlyTheirPropertiesReachMidturn(String variable) {
    String options = "-XX:+UseParallelGC -javaagent:absent.jar -Dhttps.proxyPort=3128";
    stage.environment().put(variable, options);
    stage.environment().put("MIDTURN_JAVA_OPTS", "-XshowSettings:properties");

    Child run = midturn("run", "--model=demo", "--approve=all", "-p", "!printenv " + variable);

    assertThat(run.output()).startsWith(options + "\n");
    assertThat(run.errors()).contains("https.proxyPort = 3128");
  }

  @ParameterizedTest
  @ValueSource(strings = {"JAVA_TOOL_OPTIONS", "MIDTURN_JAVA_OPTS"})
  void aPasswordReachesJavaWithoutItsQuotesAndIsNotOnTheCommandLine(String variable) {
    stage
        .environment()
        .put(variable, "-Dhttps.proxyPassword=hunter#2'a \"b\"'\\$x \"-Dother=c d\"");
    stage.environment().merge("MIDTURN_JAVA_OPTS", " -XshowSettings:properties", String::concat);
    Child agent = stage.spawn(Midturn.command("acp"));

    Wait.until(
        "the launcher to become Java",
        () -> agent.handle().info().command().orElse("").endsWith("java"));
    String commandLine = agent.handle().info().commandLine().orElseThrow();
    agent.closeInput();

    assertThat(agent.awaitEnd()).isZero();
    assertThat(commandLine).contains("dev.midturn.cli.Main").doesNotContain("hunter");
    assertThat(agent.errors())
        .contains("https.proxyPassword = hunter#2a \"b\"\\$x\n", "other = c d\n");
  }
}
