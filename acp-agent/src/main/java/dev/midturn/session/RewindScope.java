package dev.midturn.session;

/** Which changes to files go back with the conversation. */
public enum RewindScope {
  ALL,
  /** Those of the file tools. What changed while commands ran may be the user's own work. */
  EDITS,
  NONE
}
