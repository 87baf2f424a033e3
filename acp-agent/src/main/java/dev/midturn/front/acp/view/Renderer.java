package dev.midturn.front.acp.view;

import dev.midturn.front.acp.Peer;
import dev.midturn.front.shared.MidturnShapes;
import dev.midturn.inbox.InputQueue;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.SessionUpdate.Severity;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import dev.midturn.session.EventVisitor;
import dev.midturn.session.SessionHandle;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Turns each event of one session into updates for one client. It runs on the view's feed. */
final class Renderer implements EventVisitor {
  private final SessionId session;
  private final boolean isChild;
  private final Peer peer;
  private final Updates updates;
  private final Notices notices;
  private final ToolRows toolRows;
  private final ChildDisplay children;
  private final OutsideRows outsideRows;
  private final CountdownRow countdownRow;

  /** Turns whose failure this client hears as the answer to its prompt. */
  private final Set<TurnId> promptedTurns = new HashSet<>();

  private final Set<TurnId> drawnTurns = new HashSet<>();
  private final Set<InputId> drawnInputs = new HashSet<>();

  /** The event whose body is being visited. */
  @SuppressWarnings("NullAway.Init") // Only render() visits, and sets it first.
  private Event current;

  Renderer(SessionHandle session, boolean isChild, Viewer viewer, Updates updates) {
    this.session = session.id();
    this.isChild = isChild;
    this.peer = viewer.peer();
    this.updates = updates;
    this.notices = new Notices(peer.capabilities(), updates);
    this.toolRows = new ToolRows(peer, session, updates, viewer.requests().of(session.id()));
    this.children =
        peer.capabilities().showsChildren()
            ? new ChildViews(session.id(), viewer, updates, toolRows)
            : new ChildRows(session.id(), viewer.host(), updates);
    this.outsideRows = new OutsideRows(updates);
    this.countdownRow = new CountdownRow(updates);
  }

  void render(Event event) {
    current = event;
    event.body().accept(this);
    if (!event.isReplayed()) {
      updates.follow(event);
    }
  }

  OutsideRows outsideRows() {
    return outsideRows;
  }

  ChildDisplay children() {
    return children;
  }

  void drew(TurnId turn) {
    drawnTurns.add(turn);
    updates.drawnByClient();
  }

  void drew(InputId input) {
    drawnInputs.add(input);
    updates.drawnByClient();
  }

  void prompted(TurnId turn) {
    promptedTurns.add(turn);
  }

  void warn(String text) {
    notices.tell(Severity.WARNING, text);
  }

  void showJobs(List<Event.JobRow> running) {
    toolRows.showJobs(running);
    updates.knowJobs(running);
  }

  void showQueue(InputQueue queue) {
    if (peer.capabilities().wantsQueueUpdates()) {
      MidturnInput.Queue shown = MidturnShapes.queue(queue);
      peer.as(MidturnInput.Listener.class)
          .queueUpdate(
              new MidturnInput.QueueUpdate(
                  session, shown.turnId(), shown.steering(), shown.followUp()));
    }
  }

  @Override
  public void on(Event.TurnEnded ended) {
    countdownRow.stop();
    toolRows.abandonDrafts();
    drawnTurns.remove(ended.turnId());
    boolean hearsOutcome = promptedTurns.remove(ended.turnId()) || updates.reportsEndings();
    Optional<String> description = ended.outcome().description();
    if (current.isReplayed()) {
      description.ifPresent(text -> updates.say(MessageId.notice(current.seq()), text));
      return;
    }
    notices.abandonCompaction(ended.outcome());
    // Other endings than a failure have notices of their own, or were the user's doing.
    if (!hearsOutcome && ended.outcome().error() != null) {
      description.ifPresent(text -> notices.tell(Severity.ERROR, text));
    }
  }

  @Override
  public void on(Event.UserMessage message) {
    countdownRow.stop();
    toolRows.abandonDrafts();
    notices.abandonCompaction(null);
    updates.user(message, !current.isReplayed() && isDrawn(message));
  }

  @Override
  public void on(Event.TextDelta delta) {
    updates.text(delta);
  }

  @Override
  public void on(Event.ThoughtDelta delta) {
    if (!delta.text().isEmpty()) {
      updates.thought(delta);
    }
  }

  @Override
  public void on(Event.ToolProposed proposed) {
    toolRows.proposed(proposed.row());
  }

  @Override
  public void on(Event.PermissionAsked asked) {
    toolRows.ask(current.seq(), asked);
  }

  @Override
  public void on(Event.PermissionSettled settled) {
    toolRows.questionSettled(settled.allowed());
  }

  @Override
  public void on(Event.ToolStarted started) {
    toolRows.started(started.row());
  }

  @Override
  public void on(Event.ToolProgress progress) {
    toolRows.progress(progress);
  }

  @Override
  public void on(Event.ToolFinished finished) {
    toolRows.finished(finished);
  }

  @Override
  public void on(Event.PlanChanged plan) {
    updates.plan(plan.entries());
  }

  @Override
  public void on(Event.UsageChanged usage) {
    Double cost = usage.total().cost();
    updates.usage(
        usage.used(), usage.size(), cost == null ? null : new SessionUpdate.Cost(cost, "USD"));
  }

  @Override
  public void on(Event.Notice notice) {
    notices.show(current.seq(), notice);
  }

  @Override
  public void on(Event.RetryCountdown countdown) {
    countdownRow.show(countdown.seconds(), current.at());
  }

  @Override
  public void on(Event.InputChanged changed) {
    if (!peer.capabilities().wantsQueueUpdates()) {
      outsideRows.show(changed);
    }
  }

  @Override
  public void on(Event.QueueChanged changed) {
    showQueue(changed.queue());
  }

  @Override
  public void on(Event.OptionsChanged changed) {
    updates.options(changed.options());
  }

  @Override
  public void on(Event.Titled titled) {
    updates.title(titled.title());
  }

  @Override
  public void on(Event.JobsChanged changed) {
    Optional.ofNullable(changed.ended()).ifPresent(toolRows::finished);
    if (changed.ended() == null) {
      children.jobsRedrawn();
    }
  }

  @Override
  public void on(Event.ChildStarted started) {
    children.started(started.child(), current.isReplayed());
  }

  @Override
  public void on(Event.ChildrenAtWork atWork) {
    children.atWork(atWork.descendants());
  }

  @Override
  public void on(Event.ChildEnded ended) {
    children.ended(ended.status());
  }

  @Override
  public void on(Event.AgentMessage message) {
    children.said(message);
  }

  @Override
  public void on(Event.CallDrafted draft) {
    toolRows.drafted(draft);
  }

  @Override
  public void on(Event.OwnerGone gone) {
    countdownRow.stop();
    toolRows.abandonDrafts();
    toolRows.withdrawQuestion();
    showJobs(List.of());
    children.atWork(List.of());
    if (isChild) {
      return; // That is how a guest hears of any child's end, so only the root speaks of it.
    }
    warn(
        "The program that had this session open has gone. Your next prompt takes the session over.");
    peer.as(MidturnInput.Listener.class).ownerGone(new SessionRef(session));
  }

  @Override
  public void on(Event.Branched event) {
    if (!current.isReplayed() && peer.capabilities().wantsQueueUpdates()) {
      peer.as(MidturnInput.Listener.class).rewound(new SessionRef(session));
    }
  }

  // The rest change only the state, which Updates.follow reports, or nothing that ACP shows.

  @Override
  public void on(Event.PromptTaken event) {}

  @Override
  public void on(Event.CommandAnswered event) {}

  @Override
  public void on(Event.TurnStarted event) {}

  @Override
  public void on(Event.ResponseSaved event) {}

  @Override
  public void on(Event.SessionEnded event) {}

  private boolean isDrawn(Event.UserMessage message) {
    return message.inputId() == null
        ? drawnTurns.contains(current.turnId())
        : drawnInputs.remove(message.inputId());
  }
}
