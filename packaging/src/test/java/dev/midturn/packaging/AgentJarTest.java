package dev.midturn.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the packages rely on in the real jar, checked with every build and on any JDK. */
class AgentJarTest {
  private static final int JAVA_17_CLASS_VERSION = 61;

  private static final Path JAR = Path.of("../acp-agent/target/midturn.jar");
  private static AgentJar jar;

  @BeforeAll
  static void readTheJar() throws IOException {
    jar = AgentJar.read(JAR);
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
  void everyLinkedClassPassesTheVerifier() throws Exception {
    try (URLClassLoader loader = loaderOfTheJar()) {
      for (String file : jar.classes()) {
        if (file.contains("$$Lambda")) {
          String lambda = file.replace('/', '.').replace(".class", "");
          // Asking for its methods links a class, and runs none of its code.
          assertThat(loader.loadClass(lambda).getDeclaredMethods()).hasSize(2);
          assertThat(loader.loadClass(lambda.split("\\$\\$Lambda", 2)[0]).getDeclaredMethods())
              .isNotEmpty();
        }
      }
    }
  }

  @Test
  void theLinkedSqliteDriverStillReadsDatesForOtherPrograms() throws Exception {
    try (URLClassLoader loader = loaderOfTheJar();
        Connection database =
            ((Driver) loader.loadClass("org.sqlite.JDBC").getConstructor().newInstance())
                .connect("jdbc:sqlite::memory:", new Properties());
        ResultSet row =
            database.createStatement().executeQuery("SELECT '2020-01-02 03:04:05.006'")) {
      assertThat(row.getTimestamp(1)).hasToString("2020-01-02 03:04:05.006");
    }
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

  private static URLClassLoader loaderOfTheJar() throws IOException {
    return new URLClassLoader(
        new URL[] {JAR.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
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
