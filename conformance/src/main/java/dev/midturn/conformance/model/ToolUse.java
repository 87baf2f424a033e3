package dev.midturn.conformance.model;

import dev.midturn.conformance.support.Node;

/** A tool call for the scripted model to make. */
public record ToolUse(String name, Node arguments) {
  /** A call of {@code name} with argument names and values in turn. */
  public static ToolUse of(String name, Object... arguments) {
    return new ToolUse(name, Node.object(arguments));
  }
}
