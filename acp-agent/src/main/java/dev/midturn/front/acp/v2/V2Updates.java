package dev.midturn.front.acp.v2;

import static java.util.Objects.requireNonNull;

import dev.midturn.front.acp.Peer;
import dev.midturn.front.acp.Scope;
import dev.midturn.front.acp.view.Bookmark;
import dev.midturn.front.acp.view.ChildShapes;
import dev.midturn.front.acp.view.Row;
import dev.midturn.front.acp.view.Updates;
import dev.midturn.front.shared.MidturnShapes;
import dev.midturn.inbox.EndReason;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.PlanEntry;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.v2.ClientV2;
import dev.midturn.protocol.v2.PermissionV2;
import dev.midturn.protocol.v2.UpdateV2;
import dev.midturn.protocol.v2.UpdateV2.Activity;
import dev.midturn.session.ChildStatus;
import dev.midturn.session.Event;
import dev.midturn.session.Options;
import dev.midturn.session.Outcome;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sends one session's updates, and its state whenever that changes. */
final class V2Updates implements Updates {
  private final Peer peer;
  private final Scope scope;
  private final Bookmark bookmark;

  /** The state that the client was last told. */
  private Activity state = Activity.IDLE;

  private List<UpdateV2.Background> background = List.of();

  /** The command that is being answered outside a turn, if there is one. */
  private @Nullable TurnId command;

  /** While a replay lasts, the messages that it has begun; otherwise null. */
  private @Nullable Set<MessageId> retold;

  V2Updates(Peer peer, Scope scope, Bookmark bookmark) {
    this.peer = peer;
    this.scope = scope;
    this.bookmark = bookmark;
  }

  @Override
  public void text(Event.TextDelta delta) {
    if (isFirstRetold(delta.messageId())) {
      send(new UpdateV2.AgentMessage(delta.messageId(), List.of()));
    }
    send(new UpdateV2.AgentChunk(delta.messageId(), new ContentBlock.Text(delta.text())));
  }

  /** To a client, a response's thoughts are a message of their own. */
  @Override
  public void thought(Event.ThoughtDelta delta) {
    MessageId id = new MessageId(delta.messageId() + "_thought");
    if (isFirstRetold(id)) {
      send(new UpdateV2.Thought(id, List.of()));
    }
    send(new UpdateV2.ThoughtChunk(id, new ContentBlock.Text(delta.text())));
  }

  @Override
  public void user(Event.UserMessage message, boolean drawn) {
    send(
        new UpdateV2.UserMessage(
            message.messageId(), message.content(), MidturnShapes.echo(message.inputId())));
  }

  @Override
  public void say(MessageId id, String text) {
    send(new UpdateV2.AgentMessage(id, ContentBlock.text(text)));
  }

  @Override
  public void notice(SessionUpdate.Severity severity, String text) {
    send(new UpdateV2.Notice(severity, text, null));
  }

  @Override
  public void compaction(SessionUpdate.Compaction update) {
    send(new UpdateV2.Compaction(update.compactionId(), update.status(), update.error()));
  }

  @Override
  public void addRow(Row row) {
    send(V2Shapes.row(row));
  }

  @Override
  public void changeRow(Row row) {
    send(V2Shapes.row(row));
  }

  @Override
  public void awaitsUser() {
    if (state != Activity.REQUIRES_ACTION) {
      report(UpdateV2.State.of(Activity.REQUIRES_ACTION));
    }
  }

  @Override
  public CompletableFuture<Permission.Response> ask(Row row, List<Permission.Option> options) {
    var call =
        new PermissionV2.Fields(
            row.id(),
            row.title(),
            row.kind(),
            V2Shapes.content(row),
            row.locations(),
            row.rawInput());
    return peer.as(ClientV2.class)
        .requestPermission(
            new PermissionV2(
                bookmark.session(),
                requireNonNull(row.title()),
                null,
                new PermissionV2.Subject.Call(call),
                options));
  }

  @Override
  public boolean dismissalCancelsTurn() {
    return false;
  }

  @Override
  public boolean reportsEndings() {
    return true;
  }

  @Override
  public boolean retellsStepOnJoin() {
    return false;
  }

  @Override
  public void plan(List<PlanEntry> entries) {
    send(new UpdateV2.PlanUpdate(new UpdateV2.Plan("items", "plan", entries)));
  }

  @Override
  public void usage(long used, long size, SessionUpdate.@Nullable Cost cost) {
    send(new UpdateV2.ContextUsage(used, size, cost));
  }

  @Override
  public void options(Options options) {
    send(new UpdateV2.Config(V2Shapes.options(options, scope)));
  }

  @Override
  public void child(ChildStatus status) {
    send(
        new UpdateV2.Subagent(
            status.child().id(),
            status.child().title(),
            ChildShapes.CANCELLABLE,
            ChildShapes.state(status),
            ChildShapes.meta(status)));
  }

  @Override
  public void agentMessage(Event.AgentMessage message) {
    send(
        new UpdateV2.SessionMessage(
            message.messageId(),
            message.sender(),
            bookmark.session(),
            ContentBlock.text(message.text())));
  }

  @Override
  public void title(String title) {
    send(new UpdateV2.Info(title));
  }

  @Override
  public void follow(Event event) {
    Event.Body body = event.body();
    if (body instanceof Event.PromptTaken taken && taken.command() != null) {
      send(new UpdateV2.UserMessage(taken.commandId(), ContentBlock.text(taken.command()), null));
      if (!taken.opensTurn() && state == Activity.IDLE) {
        command = taken.turnId();
        report(UpdateV2.State.of(Activity.RUNNING));
      }
    } else if (body instanceof Event.CommandAnswered answered
        && answered.turnId().equals(command)) {
      report(MidturnShapes.idleAfter(Outcome.of(EndReason.COMPLETED)));
    } else if (body instanceof Event.TurnStarted
        || (body instanceof Event.PermissionSettled && state == Activity.REQUIRES_ACTION)) {
      report(UpdateV2.State.of(Activity.RUNNING));
    } else if (body instanceof Event.TurnEnded ended) {
      report(MidturnShapes.idleAfter(ended.outcome()));
    } else if (body instanceof Event.JobsChanged changed) {
      knowJobs(changed.running());
      report(UpdateV2.State.of(state));
    } else if (body instanceof Event.OwnerGone && state != Activity.IDLE) {
      report(MidturnShapes.idleAfter(Outcome.of(EndReason.SHUTDOWN)));
    }
  }

  @Override
  public void replaying() {
    retold = new HashSet<>();
  }

  @Override
  public void replayed() {
    send(new UpdateV2.ReplayComplete());
  }

  @Override
  public void knowJobs(List<Event.JobRow> running) {
    background =
        running.stream().map(job -> new UpdateV2.Background("tool_call", job.row().id())).toList();
  }

  @Override
  public void joined(boolean running, boolean asking) {
    retold = null;
    Activity atWork = asking ? Activity.REQUIRES_ACTION : Activity.RUNNING;
    report(UpdateV2.State.of(running ? atWork : Activity.IDLE));
  }

  /** Chunks add to what the client holds, so a replay empties each message first. */
  private boolean isFirstRetold(MessageId message) {
    return retold != null && retold.add(message);
  }

  private void report(UpdateV2.State next) {
    state = next.state();
    send(next.with(background));
  }

  private void send(UpdateV2 update) {
    peer.as(ClientV2.class)
        .sessionUpdate(new UpdateV2.Notification(bookmark.session(), update, bookmark.position()));
  }
}
