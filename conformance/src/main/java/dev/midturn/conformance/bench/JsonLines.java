package dev.midturn.conformance.bench;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.support.Log;
import dev.midturn.conformance.support.Node;
import java.util.List;
import java.util.function.Predicate;

/** A peer's JSON lines. Each is parsed as it comes, as the ACP client does with its frames. */
final class JsonLines {
  record Line(Node json, long nanos) {}

  private final Child process;
  private final Log<Line> deltas = new Log<>();
  private final Log<Line> others = new Log<>();

  JsonLines(Child process, Predicate<Node> isDelta) {
    this.process = process;
    process
        .out()
        .follow(
            text -> {
              Line line = new Line(Node.tryParse(text.text()), text.nanos());
              (isDelta.test(line.json()) ? deltas : others).add(line);
            });
  }

  Child process() {
    return process;
  }

  /** From where to wait for what has not come yet. */
  int position() {
    return others.size();
  }

  void send(Node json) {
    process.writeLine(json.toString());
  }

  Line await(String what, int from, Predicate<Node> wanted) {
    return others.await(what, from, line -> wanted.test(line.json()));
  }

  /** Sends a request with an {@code id}, and waits for the line that has the same. */
  Line request(Node json) {
    int from = position();
    send(json);
    return await("an answer", from, answer -> answer.get("id").equals(json.get("id")));
  }

  List<Long> relayed(String token, String... pathToText) {
    return deltas.all().stream()
        .flatMap(
            line -> Driver.oncePer(token, line.json().get(pathToText).textOr(""), line.nanos()))
        .toList();
  }
}
