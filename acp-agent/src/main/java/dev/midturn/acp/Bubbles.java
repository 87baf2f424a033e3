package dev.midturn.acp;

import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import java.util.ArrayList;
import java.util.List;

/** Adds to a client's transcript, keeping apart what the editor would run together. */
final class Bubbles {
  private static final String GAP = "\n\n";

  private enum Last {
    USER,
    AGENT_TEXT,
    OTHER
  }

  private final Peer peer;
  private final Session session;
  private Last last = Last.OTHER;

  Bubbles(Peer peer, Session session) {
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

  void updateRow(SessionUpdate.ToolCallUpdate update) {
    peer.update(session.id(), update);
  }

  private void add(SessionUpdate update, Last kind) {
    last = kind;
    peer.update(session.id(), update);
  }
}
