package dev.midturn.conformance.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.support.Node;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** {@code codex app-server}, with one new thread. */
final class CodexDriver implements Driver {
  private final JsonLines codex;
  private final long initialized;
  private final Node thread;
  private Node turn = Node.missing();
  private int requests;
  private int turnStart;

  CodexDriver(Child process) {
    codex = new JsonLines(process, json -> json.get("method").is("item/agentMessage/delta"));
    initialized =
        call("initialize", "clientInfo", Node.object("name", "bench", "version", "1")).nanos();
    codex.send(Node.object("method", "initialized"));
    thread = call("thread/start").json().get("result", "thread", "id");
  }

  @Override
  public Child process() {
    return codex.process();
  }

  @Override
  public OptionalLong initialized() {
    return OptionalLong.of(initialized);
  }

  @Override
  public void prompt(String text) {
    turnStart = codex.position();
    turn =
        call("turn/start", "threadId", thread, "input", Blocks.text(text))
            .json()
            .get("result", "turn", "id");
  }

  @Override
  public Duration steer(String text) {
    long sent = System.nanoTime();
    return Duration.ofNanos(
        call("turn/steer", "threadId", thread, "expectedTurnId", turn, "input", Blocks.text(text))
                .nanos()
            - sent);
  }

  @Override
  public long awaitTurn() {
    return codex
        .await("Codex's turn to end", turnStart, json -> json.get("method").is("turn/completed"))
        .nanos();
  }

  @Override
  public List<Long> relayed(String token) {
    return codex.relayed(token, "params", "delta");
  }

  private JsonLines.Line call(String method, Object... params) {
    JsonLines.Line answer =
        codex.request(
            Node.object("id", ++requests, "method", method, "params", Node.object(params)));
    assertThat(answer.json().get("result").exists()).as("%s", answer.json()).isTrue();
    return answer;
  }
}
