package dev.midturn.session.turn;

import dev.midturn.port.Message;
import dev.midturn.port.Tool;
import java.util.List;

/** What a task has to achieve before it may end. */
public interface Pursuit {
  /** The turn's tools, with any that the model ends its task by. */
  List<Tool> equip(List<Tool> tools);

  /** Whether the task needs another step after this response and its calls. */
  boolean goesOn(Message.Assistant response);
}
