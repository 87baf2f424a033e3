package dev.midturn.it.headless;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.support.Node;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A script's end of {@code midturn run} with NDJSON both ways. */
final class Script {
  static final List<String> NDJSON =
      List.of("run", "-p", "start", "--output-format", "stream-json", "--input-format", "ndjson");

  private final Child child;
  private final Node ready;

  Script(Stage stage, String... options) {
    child =
        stage.spawn(
            Midturn.onModel(
                stage, Stream.concat(NDJSON.stream(), Stream.of(options)).toArray(String[]::new)));
    ready = Node.parse(child.out().await("the first record", line -> true).text());
  }

  Child child() {
    return child;
  }

  Node ready() {
    return ready;
  }

  Node target() {
    return ready.get("capabilities", "target");
  }

  static String frame(String id, String method, Node params) {
    return Node.object("v", 1, "id", id, "method", method, "params", params).toString();
  }

  /** A steer whose frame and input both have {@code id}. */
  String steer(String id, String text) {
    return frame(
        id,
        "steer",
        Node.object("inputId", id, "target", target(), "content", Node.object("text", text)));
  }

  Node call(String id, String method, Node params) {
    child.writeLine(frame(id, method, params));
    return response(id);
  }

  Node response(String id) {
    return await(
            "the response " + id,
            record -> record.get("type").is("tansr.input.response") && record.get("id").is(id))
        .get("result");
  }

  @CanIgnoreReturnValue
  Node await(String what, Predicate<Node> wanted) {
    return Node.parse(child.out().await(what, line -> wanted.test(Node.parse(line.text()))).text());
  }

  List<Node> records() {
    return child.output().lines().map(Node::parse).toList();
  }

  List<Node> records(String type) {
    return records().stream().filter(record -> record.get("type").is(type)).toList();
  }

  /** Waits for the exit, and checks that one result with the same exit code ends the output. */
  @CanIgnoreReturnValue
  Node result(String reason, int exitCode) {
    assertThat(child.awaitEnd()).isEqualTo(exitCode);
    List<Node> records = records();
    Node last = records.get(records.size() - 1);
    assertThat(records("result")).containsExactly(last);
    assertThat(last.get("reason").text()).isEqualTo(reason);
    assertThat(last.get("exitCode").number()).isEqualTo(exitCode);
    return last;
  }
}
