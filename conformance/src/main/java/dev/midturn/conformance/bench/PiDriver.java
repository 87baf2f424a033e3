package dev.midturn.conformance.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.support.Node;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** {@code pi --mode rpc}. */
final class PiDriver implements Driver {
  private final JsonLines pi;
  private int turnStart;

  PiDriver(Child process) {
    pi = new JsonLines(process, json -> json.get("type").is("message_update"));
  }

  @Override
  public Child process() {
    return pi.process();
  }

  @Override
  public OptionalLong initialized() {
    return OptionalLong.empty();
  }

  @Override
  public void prompt(String text) {
    turnStart = pi.position();
    pi.send(Node.object("type", "prompt", "message", text));
  }

  @Override
  public Duration steer(String text) {
    Node request = Node.object("id", text, "type", "steer", "message", text);
    long sent = System.nanoTime();
    JsonLines.Line response = pi.request(request);
    assertThat(response.json().get("success").is(true)).as("%s", response.json()).isTrue();
    return Duration.ofNanos(response.nanos() - sent);
  }

  @Override
  public long awaitTurn() {
    return pi.await("pi to settle", turnStart, json -> json.get("type").is("agent_settled"))
        .nanos();
  }

  @Override
  public List<Long> relayed(String token) {
    return pi.relayed(token, "assistantMessageEvent", "delta");
  }
}
