package dev.midturn.it.remote;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.network.Served;
import dev.midturn.it.BlackBox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The server, from curl and from the official TypeScript SDK. */
class OtherClientsIT extends BlackBox {
  @Test
  void theCurlExamplesOfTheManualPrintWhatTheySay() throws IOException {
    String script =
        Pattern.compile("(?s)```sh\n(.*?)```")
            .matcher(Files.readString(Midturn.root().resolve("docs/http.md")))
            .results()
            .map(block -> block.group(1))
            .filter(block -> block.contains("api "))
            .collect(joining());
    List<String> promised =
        Pattern.compile("(?m)^api .*\n# (.*)$")
            .matcher(script)
            .results()
            .map(line -> line.group(1))
            .toList();
    Served server = new Served(stage);
    stage.environment().put("URL", "http://127.0.0.1:" + server.port);
    stage.environment().put("TOKEN_FILE", Served.tokenFile(stage).toString());

    Child shell = stage.spawn(List.of("sh", "-ec", script));
    assertThat(shell.awaitEnd()).isZero();
    assertThat(shell.output().lines()).hasSize(4).containsExactlyElementsOf(promised);

    server.process.terminate();
    server.process.awaitEnd();
    assertThat(server.process.errors()).isEmpty();
  }

  @Test
  @EnabledIfSystemProperty(named = "midturn.node", matches = ".+")
  void theSdksWebSocketClientCompletesASteeredTurn() {
    Served server = new Served(stage);
    Path script = Path.of(System.getProperty("midturn.node"), "websocket.mjs");
    Child client =
        stage.spawn(
            List.of(
                "node",
                script.toString(),
                "ws://127.0.0.1:" + server.port + "/acp",
                Served.tokenFile(stage).toString()));
    Exchange first = model.next().stream("going");
    client.out().await("the steer's answer", line -> line.text().equals("injected"));
    first.say("right");
    Exchange second = model.next();
    second.say("went left");

    assertThat(client.awaitEnd()).isZero();
    assertThat(second.shape()).containsExactly("user:start", "assistant", "user:go left");
    assertThat(client.output().lines())
        .containsExactly("going", "injected", "right", "went left", "end_turn");
  }
}
