package dev.midturn.conformance.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.support.Log;
import dev.midturn.conformance.support.Node;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/** {@code pi --mode rpc}. It parses each line as it comes, as the ACP client does. */
final class PiDriver implements Driver {
  private record Event(Node json, long nanos) {}

  private final Child process;
  private final Log<Event> deltas = new Log<>();
  private final Log<Event> others = new Log<>();
  private int turnStart;

  PiDriver(Child process) {
    this.process = process;
    process
        .out()
        .follow(
            line -> {
              Event event = new Event(Node.tryParse(line.text()), line.nanos());
              (event.json().get("type").is("message_update") ? deltas : others).add(event);
            });
  }

  @Override
  public Child process() {
    return process;
  }

  @Override
  public OptionalLong initialized() {
    return OptionalLong.empty();
  }

  @Override
  public void prompt(String text) {
    turnStart = others.size();
    process.writeLine(Node.object("type", "prompt", "message", text).toString());
  }

  @Override
  public Duration steer(String text) {
    String line = Node.object("id", text, "type", "steer", "message", text).toString();
    int from = others.size();
    long sent = System.nanoTime();
    process.writeLine(line);
    Event response =
        others.await("pi's answer to a steer", from, event -> event.json().get("id").is(text));
    assertThat(response.json().get("success").is(true)).as("%s", response.json()).isTrue();
    return Duration.ofNanos(response.nanos() - sent);
  }

  @Override
  public long awaitTurn() {
    return others
        .await("pi to settle", turnStart, event -> event.json().get("type").is("agent_settled"))
        .nanos();
  }

  @Override
  public List<Long> relayed(String token) {
    return deltas.all().stream()
        .flatMap(
            event ->
                Driver.oncePer(
                    token,
                    event.json().get("assistantMessageEvent", "delta").textOr(""),
                    event.nanos()))
        .toList();
  }
}
