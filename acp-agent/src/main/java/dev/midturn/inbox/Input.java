package dev.midturn.inbox;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * An accepted input as it stands now. This is its receipt.
 *
 * @param turnId the turn that admitted it, whichever turn delivers it
 * @param ordinal its arrival order in the session, from 1
 * @param revision rises with each change, from 1
 * @param timing matters only while it is a steer
 * @param text the content as one would list it
 * @param endedBy for {@link Stage#EXPIRED}, why its turn ended
 */
public record Input(
    InputId id,
    TurnId turnId,
    long ordinal,
    int revision,
    Mode requestedMode,
    Timing timing,
    Kind kind,
    String text,
    Stage stage,
    @Nullable EndReason endedBy) {

  public enum Kind {
    MESSAGE,
    /** A message that must never outlive its turn. */
    STRICT,
    /** A {@code !} command sent to a running turn. */
    SHELL,
    /** A {@code !} command that was its turn's prompt. */
    OPENING_SHELL,
    /** A child's copy of a holding steer to one of its ancestors (C3). */
    COPY,
    /** What a parent's model says to its child. */
    INSTRUCTION,
    /** A message to a child that ended without reading it (C4). */
    FORWARDED;

    /** Whether it is kept when its turn ends first. */
    boolean outlivesTurn() {
      return this != STRICT && this != COPY && this != INSTRUCTION;
    }
  }

  /** What a client is told: accepted, then exactly one of the other two. */
  public enum State {
    ACCEPTED,
    CONSUMED,
    DISCARDED
  }

  public enum Stage {
    /** To be delivered by the open turn, as its mode says. */
    WAITING(State.ACCEPTED),
    /** To be delivered by the open turn as a task of its own, in arrival order. */
    BACKLOG(State.ACCEPTED),
    /** A command that has started, and so must never start again (S6). */
    CLAIMED(State.ACCEPTED),
    /** Kept, but no turn is to deliver it (S4). */
    PARKED(State.ACCEPTED),
    CONSUMED(State.CONSUMED),
    DROPPED(State.DISCARDED),
    CLEARED(State.DISCARDED),
    /** Its turn ended first, and it was not to outlive that. */
    EXPIRED(State.DISCARDED),
    /** It was sent to a child that ended first, and is now in the parent's queue (C4). */
    FORWARDED(State.DISCARDED);

    private final State state;

    Stage(State state) {
      this.state = state;
    }

    public State state() {
      return state;
    }
  }

  public State state() {
    return stage.state();
  }

  /** A command is a follow-up whatever was asked for (D5). */
  public Mode mode() {
    return isShell() ? Mode.FOLLOW_UP : requestedMode;
  }

  public boolean isShell() {
    return kind == Kind.SHELL || kind == Kind.OPENING_SHELL;
  }

  public boolean isParked() {
    return stage == Stage.PARKED;
  }

  /** Why it was discarded: "dropped", "cleared", "forwarded", or the reason that ended its turn. */
  public @Nullable String discardReason() {
    return state() == State.DISCARDED ? Json.nameOf(endedBy == null ? stage : endedBy) : null;
  }

  boolean isDue() {
    return stage == Stage.WAITING || stage == Stage.BACKLOG;
  }

  Input movedTo(Stage next) {
    return new Input(
        id, turnId, ordinal, revision + 1, requestedMode, timing, kind, text, next, null);
  }

  /** The same words as a new input of another session. */
  Input passedOn(InputId newId, TurnId turn, long newOrdinal, Kind newKind) {
    return new Input(
        newId, turn, newOrdinal, 1, requestedMode, timing, newKind, text, Stage.WAITING, null);
  }

  Input editedBy(Edit edit) {
    return new Input(
        id,
        turnId,
        ordinal,
        revision + 1,
        requireNonNullElse(edit.mode(), requestedMode),
        requireNonNullElse(edit.timing(), timing),
        kind,
        edit.content() == null ? text : ContentBlock.display(edit.content()),
        stage,
        null);
  }

  Input expiredBy(EndReason reason) {
    return new Input(
        id,
        turnId,
        ordinal,
        revision + 1,
        requestedMode,
        timing,
        kind,
        text,
        Stage.EXPIRED,
        reason);
  }
}
