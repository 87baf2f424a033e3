package dev.midturn.protocol.content;

import dev.midturn.protocol.json.Fallback;

/** What a tool call does, from which editors choose its icon. */
public enum ToolKind {
  READ,
  EDIT,
  DELETE,
  MOVE,
  SEARCH,
  EXECUTE,
  THINK,
  FETCH,
  SWITCH_MODE,
  @Fallback
  OTHER
}
