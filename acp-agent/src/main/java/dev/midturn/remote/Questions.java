package dev.midturn.remote;

import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.ConnectionClosedException;
import dev.midturn.wire.V1;
import dev.midturn.wire.V1Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Puts one turn's permission questions to the editor, and its answers to the server. */
final class Questions {
  private final V1Client server;
  private final V1.Hello hello;
  private final Client editor;
  private final SessionId session;
  private final Executor lane;
  private final Runnable cancelTurn;
  private volatile @Nullable String open;

  Questions(
      V1Client server,
      V1.Hello hello,
      Client editor,
      SessionId session,
      Executor lane,
      Runnable cancelTurn) {
    this.server = server;
    this.hello = hello;
    this.editor = editor;
    this.session = session;
    this.lane = lane;
    this.cancelTurn = cancelTurn;
  }

  void ask(V1Event.Question question, SessionUpdate.ToolCallFields row) {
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
    // In the lane, so that an approval written after a cancel also arrives after it (S1).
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
            lane);
  }

  /** The turn has moved on, so a late answer means nothing. */
  void settle() {
    open = null;
  }

  private Optional<String> scopeOfAlways(V1Event.Question question) {
    if (question.scope() != null) {
      return Optional.of(question.scope());
    }
    return "external".equals(question.kind()) || "sysadmin".equals(hello.profile())
        ? Optional.empty()
        : Optional.of("every command, until the server restarts");
  }

  /** An id is good for one answer, so repeating it is safe. */
  private void decide(V1Event.Question question, String decision) {
    Methods.quietly(
        () ->
            server.post(
                V1.Ok.class,
                "approval",
                new V1.Approval(question.id(), decision, hello.isScoped() ? session : null)));
  }
}
