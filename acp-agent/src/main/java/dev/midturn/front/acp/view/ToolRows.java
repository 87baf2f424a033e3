package dev.midturn.front.acp.view;

import dev.midturn.front.acp.Peer;
import dev.midturn.history.Entry;
import dev.midturn.port.Markdown;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.content.ToolCallContent;
import dev.midturn.protocol.content.ToolKind;
import dev.midturn.protocol.id.ToolCallId;
import dev.midturn.protocol.rpc.RpcException;
import dev.midturn.session.Decision;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import dev.midturn.session.ToolRow;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Shows tool calls as rows, and puts their permission questions to the client. */
final class ToolRows {
  private static final String ALLOW_ONCE = "allow_once";
  private static final String ALLOW_ALWAYS = "allow_always";
  private static final String REJECT_ONCE = "reject_once";

  private final Peer peer;
  private final Session session;
  private final Updates chat;
  private final Executor queue;
  private @Nullable CompletableFuture<Permission.Response> lastQuestion;

  ToolRows(Peer peer, Session session, Updates chat, Executor queue) {
    this.peer = peer;
    this.session = session;
    this.chat = chat;
    this.queue = queue;
  }

  /** Ignores events that are not about a tool call. */
  void show(Event.Body body) {
    if (body instanceof Event.ToolProposed proposed) {
      chat.addRow(Row.proposing(proposed.row()));
    } else if (body instanceof Event.PermissionAsked asked && session.isAsking(asked.row().id())) {
      ask(asked.row(), asked.scope());
    } else if (body instanceof Event.PermissionSettled && peer.speaksV2()) {
      withdrawQuestion();
    } else if (body instanceof Event.ToolStarted started) {
      update(started.row(), Row.Status.IN_PROGRESS, null);
    } else if (body instanceof Event.ToolProgress progress) {
      chat.changeRow(
          new Row(
              progress.id(),
              null,
              null,
              null,
              null,
              List.of(verbatim(progress.output())),
              null,
              null));
    } else if (body instanceof Event.ToolFinished held && held.status() == Entry.Status.HELD) {
      showHeld(held.row());
    } else if (body instanceof Event.ToolFinished finished) {
      // In version 1, failing a row is also what withdraws its question.
      boolean succeeded = finished.status() == Entry.Status.SUCCEEDED;
      List<ToolCallContent> content = new ArrayList<>(finished.row().preview().content());
      if (!succeeded) {
        content.removeIf(ToolCallContent.Diff.class::isInstance); // It was not made.
      }
      if (content.stream().noneMatch(ToolCallContent.Diff.class::isInstance)) {
        content.add(verbatim(finished.output()));
      }
      Row.Status unsuccessful =
          finished.status() == Entry.Status.CANCELLED ? Row.Status.CANCELLED : Row.Status.FAILED;
      update(finished.row(), succeeded ? Row.Status.COMPLETED : unsuccessful, content);
    }
  }

  private void showHeld(ToolRow row) {
    chat.changeRow(
        Row.retitled(row.id(), SessionUpdate.HELD_PREFIX + row.preview().title(), Row.Status.HELD));
    withdrawQuestion();
  }

  private void withdrawQuestion() {
    if (lastQuestion != null) {
      lastQuestion.cancel(false);
    }
  }

  private void ask(ToolRow row, String scope) {
    lastQuestion =
        chat.ask(
            Row.proposing(row),
            List.of(
                new Permission.Option(ALLOW_ONCE, "Allow", Permission.Kind.ALLOW_ONCE),
                new Permission.Option(
                    ALLOW_ALWAYS, "Always allow " + scope, Permission.Kind.ALLOW_ALWAYS),
                new Permission.Option(REJECT_ONCE, "Reject", Permission.Kind.REJECT_ONCE)));
    // Among the requests, so that an approval written after a cancel is also taken after it.
    lastQuestion.whenCompleteAsync(
        (response, failure) -> {
          if (response != null) {
            take(row.id(), response.outcome());
          } else if (failure
              instanceof RpcException) { // If the client has left, another may answer.
            session.answer(row.id(), Decision.DENY);
          }
        },
        queue);
  }

  private void take(ToolCallId question, Permission.Outcome outcome) {
    if (outcome instanceof Permission.Outcome.Selected selected) {
      session.answer(
          question,
          switch (selected.optionId()) {
            case ALLOW_ONCE -> Decision.ALLOW_ONCE;
            case ALLOW_ALWAYS -> Decision.ALLOW_ALWAYS;
            default -> Decision.DENY;
          });
    } else if (peer.speaksV2()) {
      session.answer(question, Decision.DENY); // The user may only have dismissed the question.
    } else if (session.isAsking(question)) {
      session.cancel(); // In version 1 this answer says that the turn is being cancelled.
    }
  }

  /** Only past its question does a row change its kind: the dialog for a command shows it whole. */
  private void update(ToolRow row, Row.Status status, @Nullable List<ToolCallContent> content) {
    ToolKind kind =
        row.preview().kind() == ToolKind.EXECUTE && peer.hidesCommandOutput()
            ? ToolKind.OTHER
            : null;
    // A client of version 2 that has joined without a replay first hears of the row here.
    String title = peer.speaksV2() ? row.preview().title() : null;
    chat.changeRow(
        new Row(row.id(), title, null, kind, status, content, row.preview().locations(), null));
  }

  private static ToolCallContent verbatim(String output) {
    return ToolCallContent.text(Markdown.fenced(output));
  }
}
