package dev.midturn.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the packages rely on in the real jar, checked with every build and on any JDK. */
class AgentJarTest {
  private static final int JAVA_17_CLASS_VERSION = 61;

  private static AgentJar jar;

  @BeforeAll
  static void readTheJar() throws IOException {
    jar = AgentJar.read(Path.of("../acp-agent/target/midturn.jar"));
  }

  @ParameterizedTest
  @EnumSource
  void itHasTheNativeLibrariesOfEachPlatform(Platform platform) {
    assertThat(platform.nativeLibraries()).allMatch(jar::has);
    assertThat(jar.classesAndResources()).doesNotContainAnyElementsOf(platform.nativeLibraries());
  }

  @Test
  void everyClassRunsOnJava17() throws IOException {
    for (String file : jar.classes()) {
      assertThat((int) ByteBuffer.wrap(jar.content(file)).getShort(6))
          .as(file)
          .isLessThanOrEqualTo(JAVA_17_CLASS_VERSION);
    }
  }

  @Test
  void theManualNamesTheLicenceOfEveryLibrary() throws IOException {
    List<String> named =
        Pattern.compile("`([a-z][\\w.]*)`")
            .matcher(Files.readString(Path.of("../docs/licences.md")))
            .results()
            .map(match -> match.group(1).replace('.', '/') + "/")
            .toList();

    assertThat(
            jar.classes().stream()
                .filter(file -> !file.startsWith("dev/midturn/"))
                .filter(file -> named.stream().noneMatch(file::startsWith))
                .map(file -> Path.of(file).getParent())
                .distinct())
        .as("packages that docs/licences.md lacks")
        .isEmpty();
  }

  @Test
  void noLicenceTextIsLostToAnotherOfTheSameName() throws IOException {
    StringBuilder texts = new StringBuilder();
    for (String file : jar.licences()) {
      texts.append(new String(jar.content(file), UTF_8));
    }

    assertThat(texts)
        .contains(
            "Apache License",
            "Eclipse Public License - v 2.0",
            "Eclipse Distribution License",
            "QOS.ch",
            "Crawshaw");
  }

  @Test
  void asAModuleItRunsWithOnlyWhatItDeclares(@TempDir Path folder) throws Exception {
    Path module = folder.resolve("module.jar");
    new AgentModule(jar).write("1.2.3", module);
    new Installation(folder).addNativeLibraries(jar, Platform.current());

    assertThat(start(module, "Main", "--version")).isEqualTo("midturn 1.2.3\n");
    // Jetty looks for services that nothing provides, and the JDK for SQLite's driver.
    start(module, "ArchiveTraining", "remote");
  }

  private static String start(Path module, String mainClass, String argument) throws Exception {
    Process java =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=" + AgentModule.NAME,
                "-Dorg.sqlite.lib.path=" + module.resolveSibling("runtime/lib"),
                "--module-path=" + module,
                "--limit-modules=" + AgentModule.NAME,
                "--module=" + AgentModule.NAME + "/dev.midturn.cli." + mainClass,
                argument)
            .redirectErrorStream(true)
            .start();
    String output = new String(java.getInputStream().readAllBytes(), UTF_8);
    assertThat(java.waitFor()).as(output).isZero();
    return output;
  }
}
