package dev.midturn.inbox;

import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import java.util.Optional;

/** What becomes of pending input when its turn stops (S4, C4). */
public final class TurnEnds {
  private TurnEnds() {}

  /** Closes the open turn of a session, if it has one, and those of its descendants (C5). */
  public static void end(Tables tables, SessionId session, EndReason reason) {
    if (tables.sessions().openTurn(session).isEmpty()) {
      return;
    }
    tables.sessions().setOpenTurn(session, null);
    for (Input input : tables.inputs().pending(session)) {
      if (input.isDue()) {
        leaveBehind(tables, session, input, reason);
      }
    }
    tables.children().runningBelow(session).keySet().forEach(child -> end(tables, child, reason));
  }

  private static void leaveBehind(Tables tables, SessionId session, Input input, EndReason reason) {
    Child child = tables.children().find(session).orElse(null);
    if (!input.kind().outlivesTurn()) {
      tables.inputs().update(session, input.expiredBy(reason));
    } else if (child == null) {
      tables.inputs().update(session, input.movedTo(Input.Stage.PARKED));
    } else {
      tables.inputs().update(session, input.movedTo(Input.Stage.FORWARDED));
      forward(tables, child, input, reason);
    }
  }

  /** A child has no later turn, so nothing can be parked there. */
  private static void forward(Tables tables, Child child, Input input, EndReason reason) {
    SessionId parent = child.parent();
    Optional<TurnId> open = tables.sessions().openTurn(parent);
    Input forwarded =
        input.passedOn(
            tables.inputs().find(parent, input.id()).isEmpty() ? input.id() : InputId.random(),
            open.orElse(input.turnId()),
            tables.inputs().lastOrdinal(parent) + 1,
            input.isShell() ? input.kind() : Input.Kind.FORWARDED);
    tables.inputs().add(parent, forwarded, tables.inputs().content(child.id(), input.id()));
    if (open.isEmpty()) {
      leaveBehind(tables, parent, forwarded, reason);
    }
  }
}
