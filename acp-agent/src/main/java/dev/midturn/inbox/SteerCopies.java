package dev.midturn.inbox;

import dev.midturn.inbox.Input.Kind;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import java.util.List;

/**
 * Gives each running descendant of a session a copy of the steers that hold it (C3). A copy is
 * written in the transaction of its original, so no call of any agent can start in between.
 */
final class SteerCopies {
  private SteerCopies() {}

  /** Adds the copies of an input that has just begun to wait. */
  static void add(Tables tables, SessionId session, Input original, List<ContentBlock> content) {
    if (isCopied(original)) {
      tables
          .children()
          .runningBelow(session)
          .forEach((child, turn) -> add(tables, session, original, content, child, turn));
    }
  }

  /** Gives a new child the steers that its parent has not read yet. */
  static void inherit(Tables tables, SessionId parent, SessionId child, TurnId turn) {
    for (Input original : tables.inputs().pending(parent)) {
      if (isCopied(original)) {
        add(tables, parent, original, tables.inputs().content(parent, original.id()), child, turn);
      }
    }
  }

  /** Brings the copies that still wait in line with an input that has changed. */
  static void update(Tables tables, SessionId session, Input original) {
    tables
        .children()
        .runningBelow(session)
        .forEach((child, turn) -> update(tables, session, original, child, turn));
  }

  private static void update(
      Tables tables, SessionId session, Input original, SessionId child, TurnId turn) {
    Input copy = tables.inputs().find(child, idOfCopy(session, original)).orElse(null);
    if (!isCopied(original)) {
      if (copy != null && copy.isDue()) {
        tables.inputs().update(child, copy.movedTo(Input.Stage.DROPPED));
      }
      return;
    }
    List<ContentBlock> content = tables.inputs().content(session, original.id());
    if (copy == null) {
      add(tables, session, original, content, child, turn);
    } else if (copy.stage() != Input.Stage.CONSUMED) {
      Edit edit =
          new Edit(copy.id(), copy.revision(), content, Mode.STEER, original.timing(), null);
      tables.inputs().edit(child, copy.movedTo(Input.Stage.WAITING).editedBy(edit), content);
    }
  }

  private static void add(
      Tables tables,
      SessionId session,
      Input original,
      List<ContentBlock> content,
      SessionId child,
      TurnId turn) {
    long ordinal = tables.inputs().lastOrdinal(child) + 1;
    tables
        .inputs()
        .add(
            child,
            original.passedOn(idOfCopy(session, original), turn, ordinal, Kind.COPY),
            content);
  }

  private static boolean isCopied(Input input) {
    return (input.kind() == Kind.MESSAGE || input.kind() == Kind.COPY)
        && input.stage() == Input.Stage.WAITING
        && input.mode() == Mode.STEER
        && input.timing().isAtLeast(Timing.HOLD);
  }

  /** All copies of a steer have one id, however far down they are. */
  private static InputId idOfCopy(SessionId session, Input original) {
    return original.kind() == Kind.COPY
        ? original.id()
        : new InputId("copy_" + session + "_" + original.ordinal());
  }
}
