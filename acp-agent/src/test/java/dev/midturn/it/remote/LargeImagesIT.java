package dev.midturn.it.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.network.Served;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Five images of 3 MB in one session. */
class LargeImagesIT extends BlackBox {
  private final Served server = new Served(stage);

  @Test
  void imagesCostAServerLessThanTenTimesTheirSizeAndASmallAgentNeverCallsThemDamage()
      throws IOException {
    assumeTrue(Files.exists(Path.of("/proc/self/status")));
    model.agree();
    AcpSession session = server.editor("ws://").newSession();
    session.ask("warm up");
    long before = peakKilobytes();
    for (int seed = 0; seed < 5; seed++) {
      byte[] image = new byte[3_000_000];
      new Random(seed).nextBytes(image);
      session
          .call(
              "session/prompt",
              "prompt",
              List.of(
                  Node.object(
                      "type",
                      "image",
                      "mimeType",
                      "image/png",
                      "data",
                      Base64.getEncoder().encodeToString(image))))
          .result();
    }
    assertThat(peakKilobytes() - before).isLessThan(10 * 15_000);

    stage.crash();
    stage.environment().put("MIDTURN_JAVA_OPTS", "-Xms28m -Xmx28m");
    AcpClient small = agent();
    Call load = small.request("session/load", small.place().with("sessionId", session.id()));
    assertThat(load.failed() ? load.error().toString() : "loaded")
        .containsAnyOf("loaded", "memory")
        .doesNotContain("damaged");
  }

  private long peakKilobytes() throws IOException {
    return Long.parseLong(
        Files.readString(Path.of("/proc/" + server.process.handle().pid() + "/status"))
            .replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
  }
}
