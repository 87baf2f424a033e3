package dev.midturn.front.terminal.agent;

import dev.midturn.front.terminal.screen.UiLoop;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.dialect.MidturnInput;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Hands what the agent sends to the loop, in the order it came. */
public record AgentListener(
    UiLoop loop,
    Consumer<SessionUpdate.Notification> updates,
    Consumer<MidturnInput.QueueUpdate> queues,
    Consumer<SessionRef> ownersGone,
    Consumer<PermissionPrompt.Question> questions)
    implements Client, MidturnInput.Listener {
  @Override
  public void sessionUpdate(SessionUpdate.Notification notification) {
    loop.executePaced(() -> updates.accept(notification));
  }

  @Override
  public void queueUpdate(MidturnInput.QueueUpdate notification) {
    loop.executePaced(() -> queues.accept(notification));
  }

  @Override
  public void ownerGone(SessionRef notification) {
    loop.executePaced(() -> ownersGone.accept(notification));
  }

  @Override
  public CompletableFuture<Permission.Response> requestPermission(Permission.Request request) {
    PermissionPrompt.Question question =
        new PermissionPrompt.Question(request, new CompletableFuture<>());
    loop.executePaced(() -> questions.accept(question));
    return question.answer();
  }
}
