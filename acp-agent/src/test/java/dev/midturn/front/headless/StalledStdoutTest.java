package dev.midturn.front.headless;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.MockedHost;
import dev.midturn.concurrent.Daemons;
import java.io.ByteArrayOutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A headless run whose script has stopped reading. */
class StalledStdoutTest extends MockedHost {
  @Test
  void aCancelFrameStillStopsTheToolAndNoRecordIsLost() throws Exception {
    CompletableFuture<Void> printed = new CompletableFuture<>();
    CompletableFuture<Void> stopped = new CompletableFuture<>();
    toolPrintsAndWaits(printed, stopped);
    script(callsTheTool());
    ByteArrayOutputStream written =
        new ByteArrayOutputStream() {
          @Override
          public void flush() {
            if (toString(UTF_8).contains("session.created")) {
              stopped.join();
            }
          }
        };
    Pipe stdin = Pipe.open();
    HeadlessRun run = new HeadlessRun(newSession(), Format.STREAM_JSON, written, message -> {});
    CompletableFuture<Integer> exitCode =
        CompletableFuture.supplyAsync(
            () -> run.run("start", Channels.newInputStream(stdin.source())),
            work -> Daemons.start("run", work));
    printed.join();

    stdin.sink().write(UTF_8.encode("{\"v\":1,\"id\":1,\"method\":\"cancel\"}\n"));

    assertThat(exitCode.join()).isEqualTo(HeadlessRun.INTERRUPTED);
    assertThat(written.toString(UTF_8))
        .containsSubsequence(
            "tansr.input.ready",
            "session.created",
            "tool.started",
            "cancel_requested",
            "tool.failed",
            "turn.aborted",
            "\"result\"");
  }
}
