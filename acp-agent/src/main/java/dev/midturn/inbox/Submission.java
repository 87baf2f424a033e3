package dev.midturn.inbox;

import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.TurnId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Input on its way in.
 *
 * @param id sending the same id again is a retry (A3)
 * @param turn the turn it is meant for; null for the open one or, on a retry, the one that took it
 * @param capped whether it is refused once the session has had {@link Limits#maxReceipts} inputs,
 *     as zcoder's protocol demands
 * @param timing null for the {@code steer-timing} that the session runs with
 */
public record Submission(
    InputId id,
    @Nullable TurnId turn,
    Mode mode,
    List<ContentBlock> content,
    Reading reading,
    @Nullable Timing timing,
    boolean capped) {

  /** How the text is to be taken. */
  public enum Reading {
    /** As typed into an agent: {@code !} starts a command, and slash commands are refused. */
    TYPED,
    /** As words for the model, whatever they start with. */
    LITERAL,
    /** As words for the model, to be discarded and not parked if their turn ends first. */
    STRICT,
    /** As the words of a child's parent, and not of the user. */
    INSTRUCTION
  }

  public Submission {
    content = List.copyOf(content);
  }

  public Submission(
      InputId id,
      @Nullable TurnId turn,
      Mode mode,
      List<ContentBlock> content,
      Reading reading,
      @Nullable Timing timing) {
    this(id, turn, mode, content, reading, timing, false);
  }

  /** Input that lets the step in progress finish. */
  public Submission(
      InputId id, @Nullable TurnId turn, Mode mode, List<ContentBlock> content, Reading reading) {
    this(id, turn, mode, content, reading, Timing.AFTER_BATCH);
  }

  /** Words for the running task, under a fresh id. */
  public static Submission steer(String text) {
    return new Submission(
        InputId.random(), null, Mode.STEER, ContentBlock.text(text), Reading.LITERAL);
  }

  /** Words for when the running task has ended, under a fresh id. */
  public static Submission followUp(String text) {
    return new Submission(
        InputId.random(), null, Mode.FOLLOW_UP, ContentBlock.text(text), Reading.LITERAL);
  }

  /** The same input for one turn only, so that it is refused if another is open by then. */
  public Submission to(TurnId target) {
    return new Submission(id, target, mode, content, reading, timing, capped);
  }

  public Submission withTiming(Timing other) {
    return new Submission(id, turn, mode, content, reading, other, capped);
  }

  /** The same input with the timing that the user has chosen for what they type. */
  public Submission fromPerson() {
    return new Submission(id, turn, mode, content, reading, null, capped);
  }

  Input.Kind kind() {
    return switch (reading) {
      case TYPED ->
          Typed.read(content) instanceof Typed.Shell ? Input.Kind.SHELL : Input.Kind.MESSAGE;
      case LITERAL -> Input.Kind.MESSAGE;
      case STRICT -> Input.Kind.STRICT;
      case INSTRUCTION -> Input.Kind.INSTRUCTION;
    };
  }
}
