package dev.midturn.front.demo;

import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.Sessions;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.dialect.MidturnInput.Mode;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Json;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The demo's story. Every line about the agent is something that the agent really sent. */
public final class Demo {
  private static final String STEER = "STOP, do not push.";
  private static final String LAST_WORD = "Use British spelling.";

  private final Path launcher;
  private final Path home;
  private final Path workspace;
  private final Timeline timeline;

  /** Keeps its project and its sessions in {@code scratch}, and touches nothing else. */
  public Demo(Path launcher, Path scratch, PrintStream out) {
    this.launcher = launcher;
    this.home = scratch.resolve("home");
    this.workspace = scratch.resolve("project");
    this.timeline = new Timeline(out);
  }

  public void run() throws IOException {
    Files.writeString(Files.createDirectory(workspace).resolve("README.md"), "# A project\n");
    timeline.heading(
        "A real midturn process, driven over stdio. Its model is scripted: no key, no network.");
    SessionId session;
    try (DemoAgent agent = start()) {
      session =
          agent
              .methods()
              .newSession(new Sessions.New(workspace.toString(), List.of()))
              .join()
              .sessionId();

      timeline.heading("1. A steer holds the push; a follow-up waits for the task to end.");
      CompletableFuture<?> testing = timeline.firstCall();
      CompletableFuture<?> turn = prompt(agent, session, "Run the tests, then push.");
      CompletableFuture.anyOf(testing, turn).join();
      submit(agent, session, Mode.FOLLOW_UP, "follow1", "Then update the README.");
      submit(agent, session, Mode.STEER, "steer1", STEER);
      turn.join();

      timeline.heading("2. A retry with the same id changes nothing.");
      submit(agent, session, Mode.STEER, "steer1", STEER);

      timeline.heading("3. What was accepted survives a kill, and runs only when you say so.");
      var unused = promptUntilStreaming(agent, session, "Write a changelog.");
      submit(agent, session, Mode.STEER, "steer2", LAST_WORD);
      agent.kill();
      timeline.line("you", "kill -9 the agent");
    }
    try (DemoAgent agent = start()) {
      timeline.line("you", "start another, and load the session");
      timeline.withoutReplay(
          () ->
              agent
                  .methods()
                  .loadSession(new Sessions.Open(session, workspace.toString(), List.of()))
                  .join());
      prompt(agent, session, "/queue").join();
      prompt(agent, session, "/queue resume").join();
      submit(agent, session, Mode.STEER, "steer2", LAST_WORD);
    }
    timeline.heading("Times each input entered the conversation: " + timeline.deliveries());
  }

  private DemoAgent start() throws IOException {
    return DemoAgent.start(launcher, home, timeline);
  }

  private CompletableFuture<?> promptUntilStreaming(
      DemoAgent agent, SessionId session, String text) {
    CompletableFuture<?> streaming = timeline.nextWord();
    CompletableFuture<?> turn = prompt(agent, session, text);
    CompletableFuture.anyOf(streaming, turn).join();
    return turn;
  }

  private CompletableFuture<?> prompt(DemoAgent agent, SessionId session, String text) {
    timeline.line("you", "prompt: " + text);
    return agent
        .methods()
        .prompt(Prompt.Request.of(session, text))
        .thenAccept(result -> timeline.afterText("result", Json.nameOf(result.stopReason())));
  }

  private void submit(DemoAgent agent, SessionId session, Mode mode, String id, String text) {
    timeline.line("you", (mode == Mode.STEER ? "steer" : "follow-up") + " [" + id + "]: " + text);
    MidturnInput.Receipt receipt =
        agent
            .inputs()
            .submit(
                new MidturnInput.Submit(
                    session,
                    ContentBlock.text(text),
                    mode,
                    new InputId(id),
                    null,
                    MidturnInput.Timing.HOLD))
            .join();
    timeline.line("receipt", "[" + receipt.inputId() + "] " + Json.nameOf(receipt.state()));
  }
}
