package dev.midturn.acp.v1;

import dev.midturn.acp.Peer;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.JournalPosition;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends one session's updates, keeping apart the messages that an editor would run together. */
final class UpdateWriter {
  private static final String GAP = "\n\n";

  private enum Last {
    USER,
    AGENT_TEXT,
    OTHER
  }

  private final Peer peer;
  private final Session session;
  private Last last = Last.OTHER;
  private JournalPosition.@Nullable Meta position;

  UpdateWriter(Peer peer, Session session) {
    this.peer = peer;
    this.session = session;
  }

  void text(Event.TextDelta delta) {
    add(
        new SessionUpdate.AgentChunk(new ContentBlock.Text(delta.text()), delta.messageId()),
        Last.AGENT_TEXT);
  }

  void thought(Event.ThoughtDelta delta) {
    add(
        new SessionUpdate.ThoughtChunk(new ContentBlock.Text(delta.text()), delta.messageId()),
        Last.OTHER);
  }

  /** As message text, because no editor shows ACP's {@code notice} updates. */
  void notice(String text) {

    add(
        new SessionUpdate.AgentChunk(
            new ContentBlock.Text((last == Last.AGENT_TEXT ? GAP : "") + text + GAP),
            MessageId.randomNotice()),
        Last.OTHER);
  }

  void user(Event.UserMessage message) {
    SessionUpdate.EchoMeta meta =
        message.inputId() == null
            ? null
            : new SessionUpdate.EchoMeta(new SessionUpdate.Echo(message.inputId()));
    List<ContentBlock> blocks = new ArrayList<>(message.content());
    if (last == Last.USER && peer.gluesUserMessages()) {
      if (blocks.get(0) instanceof ContentBlock.Text first) {
        blocks.set(0, new ContentBlock.Text(GAP + first.text()));
      } else {
        blocks.add(0, new ContentBlock.Text(GAP));
      }
    }
    blocks.forEach(
        block -> add(new SessionUpdate.UserChunk(block, message.messageId(), meta), Last.USER));
  }

  void drawnByClient() {
    last = Last.USER;
  }

  void addRow(SessionUpdate.ToolCall row) {
    add(row, Last.OTHER);
  }

  /** From now on updates say that the client has reached the event {@code seq}. */
  void reached(long seq) {
    position = JournalPosition.Meta.at(seq);
  }

  /** Tells a client that keeps its position that it has moved on without an update. */
  void tellPosition() {
    if (position != null) {
      peer.as(JournalPosition.Listener.class)
          .moved(new JournalPosition.Moved(session.id(), position));
    }
  }

  void send(SessionUpdate update) {
    peer.as(Client.class)
        .sessionUpdate(new SessionUpdate.Notification(session.id(), update, position));
  }

  private void add(SessionUpdate update, Last kind) {
    last = kind;
    send(update);
  }
}
