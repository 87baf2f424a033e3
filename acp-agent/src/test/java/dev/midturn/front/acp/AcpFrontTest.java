package dev.midturn.front.acp;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.argThat;
import static org.mockito.Mockito.inOrder;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.withSettings;

import dev.midturn.MockedHost;
import dev.midturn.protocol.acp.Agent;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.SessionRef;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.rpc.Connection;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import dev.midturn.session.Turn;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.mockito.InOrder;

/** The ACP front between a mocked editor and a real session. */
class AcpFrontTest extends MockedHost {
  private final Client editor = mock(Client.class, withSettings().withoutAnnotations());
  private final List<String> frames = new CopyOnWriteArrayList<>();
  private volatile CompletableFuture<Void> reading = completedFuture(null);
  private Connection toAgent;
  private Agent agent;

  @BeforeEach
  void connect() {
    Connection toEditor =
        new Connection(
            frame -> {
              reading.join();
              synchronized (frames) {
                frames.add(frame);
                toAgent.receive(frame);
              }
            });
    toAgent = new Connection(toEditor::receive);
    toAgent.serve(editor);
    var unused = AcpEndpoint.local(toEditor, host, "test");
    agent = toAgent.peer(Agent.class);
    agent.initialize(new Initialize.Request(1, null, null)).join();
  }

  @Test
  void anEditorThatHasStoppedReadingCanSteerAndCancelAndLaterHearsAllInOrder() throws Exception {
    CompletableFuture<Void> printed = new CompletableFuture<>();
    CompletableFuture<Void> stopped = new CompletableFuture<>();
    toolPrintsAndWaits(printed, stopped);
    script(callsTheTool());
    SessionId id = create();
    reading = new CompletableFuture<>();
    var turn = agent.prompt(Prompt.Request.of(id, "start"));
    printed.join();

    var receipt = steer(id, "left");
    agent.cancel(new SessionRef(id));
    stopped.join();
    reading.complete(null);

    assertThat(turn.join().stopReason()).isEqualTo(Prompt.StopReason.CANCELLED);
    assertThat(receipt).isCompleted();
    assertThat(String.join("\n", frames))
        .containsSubsequence(
            "\"tool_call\"", "\"accepted\"", "\"failed\"", "is parked", "\"cancelled\"");
  }

  @Test
  void aReceiptComesBeforeItsEchoAndAResultAfterItsText() throws Exception {
    CompletableFuture<String> rest = new CompletableFuture<>();
    script(saysOnce(rest, "first"), says("second"));
    SessionId id = create();
    reading = new CompletableFuture<>();
    var turn = agent.prompt(Prompt.Request.of(id, "start"));
    Session session = host.find(id).orElseThrow();
    await(session, Event.TextDelta.class);
    var unused = steer(id, "left");
    await(session, Event.InputChanged.class);
    rest.complete("");
    await(session, Event.TurnEnded.class);

    reading.complete(null);
    turn.join();

    assertThat(String.join("\n", frames))
        .containsSubsequence("first", "\"accepted\"", "left", "second", "end_turn");
  }

  @Test
  void aLoadShowsHowEachTurnEnded() throws Exception {
    script(fails("status 400"), says("fine"), saysOnce(new CompletableFuture<>()));
    Session session = newSession();
    session.send("fails").outcome().join();
    session.send("completes").outcome().join();
    session
        .inOrder(
            () -> {
              Turn turn = session.send("is cancelled");
              session.cancel();
              return turn;
            })
        .outcome()
        .join();
    session.send("is killed");

    killAndRestart();
    connect();
    agent.loadSession(new Sessions.Open(session.id(), folder.toString(), null)).join();

    InOrder order = inOrder(editor);
    for (String text :
        List.of(
            "fails",
            "The turn failed: status 400",
            "completes",
            "fine",
            "is cancelled",
            "The turn was cancelled.",
            "is killed",
            "The turn stopped when its agent did.")) {
      order
          .verify(editor)
          .sessionUpdate(
              argThat(
                  it ->
                      it.update().toString().contains("text=" + text)
                          || it.update().toString().contains("\n" + text)));
    }
  }

  @Test
  void aResumeAtAPositionBringsEachLaterCharacterOnce() throws Exception {
    script(says("seen ", "missed"));
    Session session = newSession();
    session.send("start").outcome().join();
    long seen = await(session, Event.TextDelta.class).seq();

    agent
        .resumeSession(
            new Sessions.Open(
                session.id(), folder.toString(), null, null, Sessions.OpenMeta.after(seen)))
        .join();

    verify(editor).sessionUpdate(argThat(it -> it.update() instanceof SessionUpdate.AgentChunk));
    assertThat(String.join("\n", frames)).contains("missed").doesNotContain("seen ");
  }

  private SessionId create() {
    return agent.newSession(new Sessions.New(folder.toString(), null)).join().sessionId();
  }

  private CompletableFuture<MidturnInput.Receipt> steer(SessionId id, String text) {
    return toAgent
        .peer(MidturnInput.class)
        .submit(new MidturnInput.Submit(id, ContentBlock.text(text), null, null, null));
  }
}
