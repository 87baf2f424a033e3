package dev.midturn.conformance.harness;

import dev.midturn.conformance.support.Node;

/**
 * One line between client and agent.
 *
 * @param index its place among the frames of both directions
 * @param json missing if the line is not JSON
 * @param nanos when it was written or read, by {@link System#nanoTime}
 */
public record Frame(int index, boolean fromAgent, String line, Node json, long nanos) {
  /** Whether the agent sent this as a request or notification of {@code method}. */
  public boolean is(String method) {
    return fromAgent && json.get("method").is(method);
  }

  public Node params() {
    return json.get("params");
  }

  /** The update that a {@code session/update} carries. */
  public Node update() {
    return json.get("params", "update");
  }
}
