package dev.midturn.terminal;

import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.dialect.MidturnInput;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Hands what the agent sends to the loop, in the order it came. */
record Inbound(
    Loop loop,
    Consumer<SessionUpdate> updates,
    Consumer<MidturnInput.QueueUpdate> queues,
    Consumer<Dialog.Question> questions)
    implements Client, MidturnInput.Listener {
  @Override
  public void sessionUpdate(SessionUpdate.Notification notification) {
    loop.executePaced(() -> updates.accept(notification.update()));
  }

  @Override
  public void queueUpdate(MidturnInput.QueueUpdate notification) {
    loop.executePaced(() -> queues.accept(notification));
  }

  @Override
  public CompletableFuture<Permission.Response> requestPermission(Permission.Request request) {
    Dialog.Question question = new Dialog.Question(request, new CompletableFuture<>());
    loop.executePaced(() -> questions.accept(question));
    return question.answer();
  }
}
