package dev.midturn.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.inbox.ZcoderInbox;
import dev.midturn.conformance.support.Node;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.List;
import java.util.stream.Stream;

/**
 * Stands between a client and an agent, and mishandles {@code _zcoder/input} submissions in one
 * way. Its arguments are the fault and the agent's command.
 */
public final class FaultyRelay {
  public enum Fault {
    NONE,
    /** Acknowledges a submission and throws it away. */
    DROP,
    /** Passes a submission on twice, under two ids. */
    DOUBLE,
    /** Swaps each pair of submissions. */
    REORDER,
    /** Acknowledges a submission from memory, and passes it on with the next frame. */
    EARLY
  }

  /** The id of requests that are the relay's own, whose responses the client must not see. */
  private static final String OWN = "relay";

  private final Fault fault;
  private final Child agent;
  private Node held = Node.missing();

  private FaultyRelay(Fault fault, Child agent) {
    this.fault = fault;
    this.agent = agent;
  }

  /** The command line of a relay with {@code fault} in front of {@code agent}. */
  public static List<String> command(Fault fault, List<String> agent) {
    return Stream.concat(Java.command(FaultyRelay.class, fault.name()).stream(), agent.stream())
        .toList();
  }

  public static void main(String[] arguments) {
    List<String> command = List.of(arguments).subList(1, arguments.length);
    try (Child agent = Child.start(new ProcessBuilder(command))) {
      agent
          .out()
          .follow(
              line -> {
                if (!Node.parse(line.text()).get("id").is(OWN)) {
                  System.out.println(line.text());
                }
              });
      FaultyRelay relay = new FaultyRelay(Fault.valueOf(arguments[0]), agent);
      new BufferedReader(new InputStreamReader(System.in, UTF_8))
          .lines()
          .map(Node::parse)
          .forEach(relay::forward);
    }
  }

  private void forward(Node frame) {
    if (fault == Fault.EARLY) {
      release();
    }
    if (!frame.get("method").is(ZcoderInbox.METHOD) || !frame.get("params", "text").exists()) {
      agent.writeLine(frame.toString());
      return;
    }
    switch (fault) {
      case NONE -> agent.writeLine(frame.toString());
      case DROP -> acknowledge(frame);
      case DOUBLE -> {
        agent.writeLine(
            frame
                .with("id", OWN, "params", frame.get("params").with("messageId", "copy"))
                .toString());
        agent.writeLine(frame.toString());
      }
      case REORDER, EARLY -> {
        if (held.exists()) {
          agent.writeLine(frame.toString());
          release();
        } else {
          held = frame.with("id", OWN);
          acknowledge(frame);
        }
      }
    }
  }

  private void release() {
    if (held.exists()) {
      agent.writeLine(held.toString());
      held = Node.missing();
    }
  }

  private static void acknowledge(Node frame) {
    Node receipt = Node.object("message_id", frame.get("params", "messageId"), "state", "accepted");
    System.out.println(Node.object("jsonrpc", "2.0", "id", frame.get("id"), "result", receipt));
  }
}
