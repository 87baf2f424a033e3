package dev.midturn.tool.sandbox.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.midturn.tool.sandbox.SandboxFixture;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Runs {@link ProxyCases} and {@link WebFetchCases} in a network namespace of its own, with a file
 * for a resolver. There a guard that fails can reach nothing but the tests' own servers.
 */
@EnabledOnOs(OS.LINUX)
class OwnNetworkTest {
  /** Makes every address local, without making any of them an interface's. */
  private static final String SET_UP =
      "PATH=$PATH:/usr/sbin; ip link set lo up && ip route add local 198.51.100.0/24 dev lo"
          + " && ip route add local 10.0.0.0/24 dev lo && ip route add local 169.254.1.0/24 dev lo && exec \"$@\"";

  @Test
  @Timeout(180)
  void theProxyHoldsItsRules(@TempDir Path folder) throws Exception {
    assumeTrue(SandboxFixture.isInstalled("bwrap") && SandboxFixture.isInstalled("curl"));
    Path hosts =
        Files.writeString(
            folder.resolve("hosts"),
            """
            127.0.0.1 localhost loopback.example
            198.51.100.7 a.example b.example cdn.b.example
            10.0.0.7 inside.example nexus.corp
            169.254.1.7 link.example
            """);
    Process run =
        new ProcessBuilder(
                "unshare",
                "--map-root-user",
                "--net",
                "sh",
                "-c",
                SET_UP,
                "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djdk.net.hosts.file=" + hosts,
                "-D" + ProxyCases.PROPERTY + "=true",
                "-cp",
                System.getProperty("java.class.path"),
                OwnNetworkTest.class.getName())
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(new String(run.getInputStream().readAllBytes(), UTF_8))
          .containsPattern("(?m)^[1-9]\\d* succeeded, 0 did not$");
    } finally {
      run.destroyForcibly();
    }
  }

  public static void main(String[] unused) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClass(ProxyCases.class), selectClass(WebFetchCases.class))
                .build(),
            listener);
    TestExecutionSummary summary = listener.getSummary();
    summary.printFailuresTo(new PrintWriter(System.out, true, UTF_8), 12);
    long succeeded = summary.getTestsSucceededCount();
    System.out.println(
        succeeded + " succeeded, " + (summary.getTestsFoundCount() - succeeded) + " did not");
  }
}
