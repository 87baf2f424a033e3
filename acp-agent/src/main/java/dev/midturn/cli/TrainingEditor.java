package dev.midturn.cli;

import static java.util.Objects.requireNonNull;

import dev.midturn.protocol.acp.Agent;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.ClientCapabilities;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.acp.Permission;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.SessionSteering;
import dev.midturn.protocol.dialect.TansrInput;
import dev.midturn.protocol.dialect.ZcoderInput;
import dev.midturn.protocol.id.SessionId;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Does what editors do most, to an agent on a {@link TrainingModel}. */
final class TrainingEditor implements Client {
  private final CompletableFuture<Permission.Response> approval = new CompletableFuture<>();
  private final AgentClient client;
  private final Path folder;

  TrainingEditor(Streams end, Path folder) {
    this.client = AgentClient.connect(end.in(), end.out(), this);
    this.folder = folder;
  }

  @Override
  public void sessionUpdate(SessionUpdate.Notification notification) {}

  @Override
  public CompletableFuture<Permission.Response> requestPermission(Permission.Request request) {
    return approval;
  }

  /** One plain turn, which any agent can serve. */
  void prompt() {
    try (client) {
      client.agent().prompt(Prompt.Request.of(newSession(), "start")).join();
    }
  }

  /** A turn that is steered in every dialect, a load and a cancel. */
  void steer() {
    try (client) {
      steer(client.agent(), newSession());
    }
  }

  private SessionId newSession() {
    client
        .initialize(
            ClientCapabilities.QUEUE_UPDATES, new Initialize.Implementation("training", "1"))
        .join();
    return client
        .agent()
        .newSession(new Sessions.New(folder.toString(), List.of()))
        .join()
        .sessionId();
  }

  private void steer(Agent agent, SessionId session) {
    CompletableFuture<Prompt.Response> turn = agent.prompt(Prompt.Request.of(session, "start"));
    client
        .extension(MidturnInput.class)
        .submit(new MidturnInput.Submit(session, ContentBlock.text("steer"), null, null, null))
        .join();
    client
        .extension(SessionSteering.class)
        .steer(new SessionSteering.Request(session, ContentBlock.text("steer"), null))
        .join();
    client
        .extension(ZcoderInput.class)
        .input(new ZcoderInput.Request(session, "list", null, null, null, null))
        .join();
    TansrInput tansr = client.extension(TansrInput.class);
    TansrInput.Target target =
        requireNonNull(tansr.inputCapabilities(new SessionRef(session)).join().target());
    tansr
        .steer(
            new TansrInput.Steer(
                session, "steer", target, new TansrInput.Content("steer", null), null))
        .join();
    approval.complete(new Permission.Response(new Permission.Outcome.Selected("allow_once")));
    turn.join();
    agent.loadSession(new Sessions.Open(session, folder.toString(), List.of())).join();
    CompletableFuture<Prompt.Response> cancelled = agent.prompt(Prompt.Request.of(session, "stop"));
    agent.cancel(new SessionRef(session));
    cancelled.join();
  }
}
