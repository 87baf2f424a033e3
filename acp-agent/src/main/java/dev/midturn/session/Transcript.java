package dev.midturn.session;

import dev.midturn.history.Entry;
import dev.midturn.port.Message;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.MessageId;
import dev.midturn.protocol.id.ToolCallId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Reads entries in order and says what each one shows the user. Live turns and replay both go
 * through it, which is why a message has the same id in both.
 */
final class Transcript {
  /** A call that has no result yet. */
  record OpenCall(ToolCallId rowId, Message.Call call) {}

  private final Deque<OpenCall> openCalls = new ArrayDeque<>();
  private long lastSeq;

  long lastSeq() {
    return lastSeq;
  }

  MessageId nextMessageId() {
    return messageId(lastSeq + 1);
  }

  int openCallCount() {
    return openCalls.size();
  }

  Optional<OpenCall> firstOpenCall() {
    return Optional.ofNullable(openCalls.peek());
  }

  /** The events that report the next entry, once what leads up to it has been streamed. */
  List<Event.Body> read(Entry.Stored stored) {
    lastSeq = stored.seq();
    MessageId id = messageId(lastSeq);
    Entry entry = stored.entry();
    if (entry instanceof Entry.User user) {
      return List.of(new Event.UserMessage(id, user.content(), user.inputId()));
    } else if (entry instanceof Entry.Assistant response) {
      for (Message.Call call : response.message().calls()) {
        openCalls.add(
            new OpenCall(new ToolCallId("call_" + lastSeq + "_" + openCalls.size()), call));
      }
      return List.of(new Event.ResponseSaved(id, response.message(), response.usage()));
    } else if (entry instanceof Entry.Result result) {
      Event.Body finished = finished(openCalls.remove().call(), result);
      return result.plan() == null
          ? List.of(finished)
          : List.of(finished, new Event.PlanChanged(result.plan()));
    } else if (entry instanceof Entry.Shell shell) {
      return List.of(
          new Event.UserMessage(id, ContentBlock.text(shell.typed()), shell.inputId()),
          finished(ToolRow.shellCall(shell.typed()), shell.result()));
    }
    return List.of();
  }

  /** The same, with the deltas and the proposal that a live listener would have heard first. */
  List<Event.Body> replay(Entry.Stored stored) {
    List<Event.Body> events = new ArrayList<>();
    for (Event.Body body : read(stored)) {
      if (body instanceof Event.ResponseSaved saved) {
        events.addAll(deltas(saved));
      } else if (body instanceof Event.ToolFinished finished) {
        events.add(new Event.ToolProposed(finished.row()));
      }
      events.add(body);
    }
    return events;
  }

  private static List<Event.Body> deltas(Event.ResponseSaved saved) {
    List<Event.Body> deltas = new ArrayList<>();
    String separator = "";
    for (Message.Part part : saved.message().parts()) {
      if (part instanceof Message.Thought thought && !thought.text().isEmpty()) {
        deltas.add(new Event.ThoughtDelta(saved.messageId(), thought.text()));
      } else if (part instanceof Message.Text text && !text.text().isEmpty()) {
        deltas.add(new Event.TextDelta(saved.messageId(), separator + text.text()));
        separator = Message.Assistant.TEXT_SEPARATOR;
      }
    }
    return deltas;
  }

  static Event.Body finished(Message.Call call, Entry.Result result) {
    return new Event.ToolFinished(
        new ToolRow(result.rowId(), call.name(), call.arguments(), result.preview()),
        result.status(),
        result.text());
  }

  private static MessageId messageId(long seq) {
    return new MessageId("msg_" + seq);
  }
}
