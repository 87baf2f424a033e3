package dev.midturn.port;

/** Which tool calls run without a question. Reading asks only if it would expose secrets. */
public enum ApprovalPolicy {
  /** Edits and commands ask. */
  ASK,
  /** Edits run; commands ask. */
  EDITS,
  /** Everything runs. */
  ALL,
  /** Edits and commands are denied. */
  NONE
}
