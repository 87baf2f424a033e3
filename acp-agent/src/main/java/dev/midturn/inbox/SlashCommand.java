package dev.midturn.inbox;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The commands that midturn answers itself. They are never input (D10). */
public enum SlashCommand {
  STATUS("Show the model, the turn, usage and the queue", null),
  QUEUE(
      "List, change or discard pending input, or deliver what is parked",
      "resume | drop N | clear | " + TypedEdit.USAGE),
  UNDO(
      "Take back the last message, and the changes to files since",
      "[--all | --edits | --keep-files]"),
  REDO("Reverse the last undo", null),
  REWIND(
      "List the messages to go back to, or go back to one", "N [--all | --edits | --keep-files]"),
  JOBS(
      "List the commands and agents that run in the background, or stop them",
      "stop ID | stop all"),
  PERMISSIONS("List what is always allowed, or revoke it", "revoke NUMBER | revoke all"),
  COMPACT("Summarise the conversation to free the context window", null),
  PLAN("Plan before changing anything", "TEXT | off"),
  REVIEW("Have an agent review the uncommitted changes, or those since a commit", "[BASE]"),
  GOAL(
      "Work until a verifier accepts the result",
      "[--tokens N] TEXT | status | pause | resume | clear");

  private final String description;
  private final @Nullable String argumentHint;

  SlashCommand(String description, @Nullable String argumentHint) {
    this.description = description;
    this.argumentHint = argumentHint;
  }

  /** Its name without the slash. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String description() {
    return description;
  }

  public @Nullable String argumentHint() {
    return argumentHint;
  }
}
