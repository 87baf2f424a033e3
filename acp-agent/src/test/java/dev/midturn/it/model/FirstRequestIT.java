package dev.midturn.it.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Child;
import dev.midturn.it.BlackBox;
import dev.midturn.model.StubServer;
import org.junit.jupiter.api.Test;

/**
 * What a model is sent before it has said anything, and what becomes of a first answer that is no
 * answer.
 */
class FirstRequestIT extends BlackBox {
  /** Every request of every session pays for the system prompt and the tools again. */
  @Test
  void theFirstRequestStaysUnder10Kb() {
    try (StubServer server = new StubServer()) {
      server.says("ok");
      assertThat(run(server).awaitEnd()).isZero();
      String body = server.received().get(0).body();
      assertThat(body).contains("run_command", "run_held", "starts with <midturn>", "Shell: bash");
      assertThat(body.getBytes(UTF_8).length).isLessThan(10_000);
    }
  }

  @Test
  void aRunWhoseCallsOnlyComeAsTextFailsAndSaysWhy() {
    try (StubServer server = new StubServer()) {
      for (int i = 0; i < 3; i++) {
        server.says(
            "<tool_call><function=write_file><parameter=path>f</parameter></function></tool_call>");
      }
      Child run = run(server);
      assertThat(run.awaitEnd()).isOne();
      assertThat(run.errors()).contains("keeps writing its tool calls as text");
      assertThat(server.received().get(1).body()).contains("so it was not run");
    }
  }

  private Child run(StubServer server) {
    return midturn("run", "-p", "hi", "--model", "openai/m", "--base-url", server.url());
  }
}
