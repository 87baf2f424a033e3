package dev.midturn.front.shared;

import dev.midturn.session.Event;
import dev.midturn.session.EventVisitor;

/** Passes over the events that neither zcoder's nor tansr's protocol has a place for. */
public interface DialectVisitor extends EventVisitor {
  @Override
  default void on(Event.ToolProgress event) {}

  @Override
  default void on(Event.PlanChanged event) {}

  @Override
  default void on(Event.UsageChanged event) {}

  @Override
  default void on(Event.RetryCountdown event) {}

  @Override
  default void on(Event.InputChanged event) {}

  @Override
  default void on(Event.QueueChanged event) {}

  @Override
  default void on(Event.OptionsChanged event) {}

  @Override
  default void on(Event.Titled event) {}

  @Override
  default void on(Event.Branched event) {}

  @Override
  default void on(Event.JobsChanged event) {}

  @Override
  default void on(Event.ChildStarted event) {}

  @Override
  default void on(Event.ChildrenAtWork event) {}

  @Override
  default void on(Event.ChildEnded event) {}

  @Override
  default void on(Event.AgentMessage event) {}

  @Override
  default void on(Event.CallDrafted event) {}

  @Override
  default void on(Event.OwnerGone event) {}
}
