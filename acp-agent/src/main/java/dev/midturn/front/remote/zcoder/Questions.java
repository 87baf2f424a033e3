package dev.midturn.front.remote.zcoder;

import dev.midturn.front.shared.zcoder.Zcoder;
import dev.midturn.front.shared.zcoder.ZcoderEvent;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.ConnectionClosedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Puts one turn's permission questions to the editor, and its answers to the server. */
final class Questions {
  private final ZcoderClient server;
  private final Client editor;
  private final SessionId session;
  private final Executor queue;
  private final Runnable cancelTurn;
  private volatile @Nullable String open;

  Questions(
      ZcoderClient server, Client editor, SessionId session, Executor queue, Runnable cancelTurn) {
    this.server = server;
    this.editor = editor;
    this.session = session;
    this.queue = queue;
    this.cancelTurn = cancelTurn;
  }

  void ask(ZcoderEvent.Question question, SessionUpdate.ToolCallFields row) {
    List<Permission.Option> options = new ArrayList<>();
    options.add(new Permission.Option("y", "Allow", Permission.Kind.ALLOW_ONCE));
    scopeOfAlways(question)
        .ifPresent(
            scope ->
                options.add(
                    new Permission.Option(
                        "a", "Always allow " + scope, Permission.Kind.ALLOW_ALWAYS)));
    options.add(new Permission.Option("n", "Reject", Permission.Kind.REJECT_ONCE));
    open = question.id();
    // In the queue, so that an approval written after a cancel also arrives after it (S1).
    editor
        .requestPermission(new Permission.Request(session, row, options))
        .whenCompleteAsync(
            (response, failure) -> {
              if (!question.id().equals(open) || failure instanceof ConnectionClosedException) {
                return; // If the editor has left, another client may answer.
              }
              if (response == null) {
                decide(question, "n");
              } else if (response.outcome() instanceof Permission.Outcome.Selected chosen) {
                boolean offered =
                    options.stream().anyMatch(it -> it.optionId().equals(chosen.optionId()));
                decide(question, offered ? chosen.optionId() : "n");
              } else {
                cancelTurn.run();
              }
            },
            queue);
  }

  /** The turn has moved on, so a late answer means nothing. */
  void settle() {
    open = null;
  }

  private Optional<String> scopeOfAlways(ZcoderEvent.Question question) {
    if (question.scope() != null) {
      return Optional.of(question.scope());
    }
    return "external".equals(question.kind()) || "sysadmin".equals(server.hello().profile())
        ? Optional.empty()
        : Optional.of("every command, until the server restarts");
  }

  /** An id is good for one answer, so repeating it is safe. */
  private void decide(ZcoderEvent.Question question, String decision) {
    MethodFamily.quietly(
        () ->
            server.post(
                Zcoder.Ok.class,
                "approval",
                new Zcoder.Approval(
                    question.id(), decision, server.hello().isScoped() ? session : null)));
  }
}
