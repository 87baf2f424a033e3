package dev.midturn.session.turn;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.ChildAgent;
import dev.midturn.port.ToolException;
import dev.midturn.protocol.id.ToolCallId;

/** What a turn needs of its session's children. */
public interface Delegation {
  /** Starts a child for the call {@code row}. Raising {@code abort} stops it. */
  ChildAgent start(ChildAgent.Task task, ToolCallId row, AbortSignal abort) throws ToolException;

  /** Puts the reports of the children that have ended into history. False if there are none. */
  boolean deliverReports();

  /** Stops the children that still work, waits for them, and delivers their reports. */
  void stopAll();
}
