package dev.midturn.front.acp.view;

import dev.midturn.inbox.Input;
import dev.midturn.inbox.Mode;
import dev.midturn.port.Excerpt;
import dev.midturn.port.Markdown;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.session.Event;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Shows input from elsewhere, such as {@code midturn steer}, to a client that does not take queue
 * updates. It is a tool-call row, because every editor draws those and redraws them as they change.
 */
final class OutsideRows {
  private static final int TITLE_LENGTH = 120;

  private final Updates updates;
  private final Set<InputId> exempt = new HashSet<>();
  private final Map<InputId, String> titles = new HashMap<>();

  OutsideRows(Updates updates) {
    this.updates = updates;
  }

  void exempt(InputId own) {
    exempt.add(own);
  }

  /** Ends the exemption of a prompt that has been settled without becoming input. */
  void forget(InputId own) {
    exempt.remove(own);
  }

  void show(Event.InputChanged changed) {
    Input input = changed.input();
    ToolCallId row = new ToolCallId("input_" + input.ordinal());
    if (!exempt.remove(input.id())
        && changed.arrived()
        && input.kind() != Input.Kind.OPENING_SHELL) {
      String waiting = title(input, Input.Stage.WAITING);
      titles.put(input.id(), waiting);
      updates.addRow(
          Row.plain(
              row,
              waiting,
              Row.Status.PENDING,
              List.of(ToolCallContent.text(Markdown.fenced(input.text())))));
    }
    String title = title(input, input.stage());
    String shown = titles.replace(input.id(), title);
    if (shown != null && !shown.equals(title)) {
      updates.changeRow(Row.retitled(row, title, status(input.stage())));
    }
    if (input.state() != Input.State.ACCEPTED) {
      titles.remove(input.id());
    }
  }

  private static String title(Input input, Input.Stage stage) {
    String what = input.mode() == Mode.STEER ? "Steer" : "Follow-up";
    String state =
        switch (stage) {
          case WAITING, BACKLOG, CLAIMED -> "waiting";
          case CONSUMED -> "delivered";
          case PARKED -> "parked";
          case DROPPED, CLEARED, EXPIRED -> "dropped";
          case FORWARDED -> "passed to the parent";
        };
    return what + " " + state + ": " + Excerpt.firstLine(input.text(), TITLE_LENGTH);
  }

  private static Row.Status status(Input.Stage stage) {
    return switch (stage) {
      case WAITING, BACKLOG, CLAIMED -> Row.Status.PENDING;
      case CONSUMED -> Row.Status.COMPLETED;
      case PARKED, DROPPED, CLEARED, EXPIRED, FORWARDED -> Row.Status.CANCELLED;
    };
  }
}
