package dev.midturn.front.acp.v1;

import static java.util.Objects.requireNonNull;

import dev.midturn.front.acp.Peer;
import dev.midturn.front.acp.Scope;
import dev.midturn.front.acp.view.Bookmark;
import dev.midturn.front.acp.view.ChildShapes;
import dev.midturn.front.acp.view.Row;
import dev.midturn.front.acp.view.Updates;
import dev.midturn.front.shared.MidturnShapes;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Modes;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.SessionUpdate.ToolStatus;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.PlanEntry;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.session.ChildStatus;
import dev.midturn.session.Event;
import dev.midturn.session.Options;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends one session's updates, keeping apart the messages that an editor would run together. */
final class V1Updates implements Updates {
  private static final String GAP = "\n\n";

  private static final Executor A_SECOND_LATER =
      CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS);

  private enum Last {
    USER,
    AGENT_TEXT,
    OTHER
  }

  private final Peer peer;
  private final Scope scope;
  private final Bookmark bookmark;
  private Last last = Last.OTHER;
  private @Nullable Modes shownModes;

  V1Updates(Peer peer, Scope scope, Bookmark bookmark) {
    this.peer = peer;
    this.scope = scope;
    this.bookmark = bookmark;
  }

  @Override
  public void text(Event.TextDelta delta) {
    add(
        new SessionUpdate.AgentChunk(new ContentBlock.Text(delta.text()), delta.messageId()),
        Last.AGENT_TEXT);
  }

  @Override
  public void thought(Event.ThoughtDelta delta) {
    add(
        new SessionUpdate.ThoughtChunk(new ContentBlock.Text(delta.text()), delta.messageId()),
        Last.OTHER);
  }

  @Override
  public void user(Event.UserMessage message, boolean drawn) {
    if (drawn) {
      bookmark.tell();
      return;
    }
    List<ContentBlock> blocks = new ArrayList<>(message.content());
    if (last == Last.USER && peer.gluesUserMessages()) {
      if (blocks.get(0) instanceof ContentBlock.Text first) {
        blocks.set(0, new ContentBlock.Text(GAP + first.text()));
      } else {
        blocks.add(0, new ContentBlock.Text(GAP));
      }
    }
    SessionUpdate.EchoMeta meta = MidturnShapes.echo(message.inputId());
    last = Last.USER;
    for (int i = 0; i < blocks.size(); i++) {
      peer.as(Client.class)
          .sessionUpdate(
              new SessionUpdate.Notification(
                  bookmark.session(),
                  new SessionUpdate.UserChunk(blocks.get(i), message.messageId(), meta),
                  i < blocks.size() - 1 ? bookmark.partWay() : bookmark.position()));
    }
  }

  @Override
  public void drawnByClient() {
    last = Last.USER;
  }

  @Override
  public void say(MessageId id, String text) {
    add(
        new SessionUpdate.AgentChunk(
            new ContentBlock.Text((last == Last.AGENT_TEXT ? GAP : "") + text + GAP), id),
        Last.OTHER);
  }

  @Override
  public void notice(SessionUpdate.Severity severity, String text) {
    send(new SessionUpdate.Notice(severity, text, null));
  }

  @Override
  public void compaction(SessionUpdate.Compaction update) {
    send(update);
  }

  @Override
  public void addRow(Row row) {
    add(
        new SessionUpdate.ToolCall(
            row.id(),
            requireNonNull(row.title()),
            row.name(),
            row.kind(),
            status(row),
            row.content(),
            row.locations(),
            row.rawInput()),
        Last.OTHER);
  }

  @Override
  public void changeRow(Row row) {
    send(
        new SessionUpdate.ToolCallUpdate(
            row.id(),
            row.title(),
            row.kind(),
            status(row),
            row.content(),
            row.locations(),
            row.rawInput(),
            row.meta()));
  }

  @Override
  public CompletableFuture<Permission.Response> ask(Row row, List<Permission.Option> options) {
    return peer.as(Client.class)
        .requestPermission(
            new Permission.Request(
                bookmark.session(),
                new SessionUpdate.ToolCallFields(
                    row.id(),
                    row.title(),
                    row.kind(),
                    row.content(),
                    row.locations(),
                    row.rawInput()),
                options));
  }

  @Override
  public boolean dismissalCancelsTurn() {
    return true;
  }

  @Override
  public boolean reportsEndings() {
    return false;
  }

  @Override
  public boolean retellsStepOnJoin() {
    return true;
  }

  @Override
  public void plan(List<PlanEntry> entries) {
    send(new SessionUpdate.Plan(entries));
  }

  @Override
  public void usage(long used, long size, SessionUpdate.@Nullable Cost cost) {
    send(new SessionUpdate.ContextUsage(used, size, cost));
  }

  @Override
  public void options(Options options) {
    V1Options shown = V1Options.of(options, scope);
    send(new SessionUpdate.Config(shown.selectors()));
    Modes modes = shown.modes();
    if (modes != null && !modes.equals(shownModes)) {
      send(new SessionUpdate.CurrentMode(modes.currentModeId()));
    }
    shownModes = modes;
  }

  @Override
  public void child(ChildStatus status) {
    send(
        new SessionUpdate.Subagent(
            status.child().id(),
            status.child().title(),
            ChildShapes.CANCELLABLE,
            ChildShapes.state(status),
            ChildShapes.meta(status)));
  }

  @Override
  public void agentMessage(Event.AgentMessage message) {
    send(
        new SessionUpdate.SessionMessage(
            message.messageId(),
            message.sender(),
            bookmark.session(),
            ContentBlock.text(message.text())));
  }

  @Override
  public void title(String title) {
    send(new SessionUpdate.Info(title));
  }

  /** The commands follow the answer: editors drop updates for a session that they do not know. */
  @Override
  public void greeted(Options options, List<SessionUpdate.Command> commands) {
    shownModes = V1Options.of(options, scope).modes();
    var all = new SessionUpdate.Commands(EditorCommands.addedTo(commands, scope));
    send(all);
    if (peer.missesEarlyCommands()) {
      var again = new SessionUpdate.Notification(bookmark.session(), all, null);
      CompletableFuture.runAsync(() -> peer.as(Client.class).sessionUpdate(again), A_SECOND_LATER);
    }
  }

  private static @Nullable ToolStatus status(Row row) {
    Row.Status status = row.status();
    return status == null
        ? null
        : switch (status) {
          case WRITING, PENDING, HELD -> ToolStatus.PENDING;
          case IN_PROGRESS -> ToolStatus.IN_PROGRESS;
          case COMPLETED -> ToolStatus.COMPLETED;
          case FAILED, CANCELLED -> ToolStatus.FAILED;
        };
  }

  private void send(SessionUpdate update) {
    peer.as(Client.class)
        .sessionUpdate(
            new SessionUpdate.Notification(bookmark.session(), update, bookmark.position()));
  }

  private void add(SessionUpdate update, Last kind) {
    last = kind;
    send(update);
  }
}
