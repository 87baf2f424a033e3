package dev.midturn.session;

/**
 * For a front that must decide how to show each event, and so should not compile if it misses one.
 */
public interface EventVisitor {
  void on(Event.PromptTaken event);

  void on(Event.CommandAnswered event);

  void on(Event.TurnStarted event);

  void on(Event.TurnEnded event);

  void on(Event.UserMessage event);

  void on(Event.TextDelta event);

  void on(Event.ThoughtDelta event);

  void on(Event.ResponseSaved event);

  void on(Event.ToolProposed event);

  void on(Event.PermissionAsked event);

  void on(Event.PermissionSettled event);

  void on(Event.ToolStarted event);

  void on(Event.ToolProgress event);

  void on(Event.ToolFinished event);

  void on(Event.JobsChanged event);

  void on(Event.ChildStarted event);

  void on(Event.ChildrenAtWork event);

  void on(Event.ChildEnded event);

  void on(Event.AgentMessage event);

  void on(Event.CallDrafted event);

  void on(Event.PlanChanged event);

  void on(Event.UsageChanged event);

  void on(Event.Notice event);

  void on(Event.RetryCountdown event);

  void on(Event.InputChanged event);

  void on(Event.QueueChanged event);

  void on(Event.OptionsChanged event);

  void on(Event.Titled event);

  void on(Event.Branched event);

  void on(Event.SessionEnded event);

  void on(Event.OwnerGone event);
}
