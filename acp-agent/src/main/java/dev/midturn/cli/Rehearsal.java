package dev.midturn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.midturn.Midturn;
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
import dev.midturn.session.Daemons;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Plays one steered turn against a scripted model on loopback, in a scratch folder. The launcher
 * runs it once to learn which classes belong in the class-data archive.
 */
public final class Rehearsal implements Client {
  private static final String CALL =
      """
      {"choices":[{"delta":{"reasoning":"r","content":"c","tool_calls":[\
      {"index":0,"id":"a","function":{"name":"run_command","arguments":"{\\"command\\":\\"echo\\"}"}},\
      {"index":1,"id":"b","function":{"name":"read_file","arguments":"{\\"path\\":\\"none\\"}"}}]},\
      "finish_reason":"tool_calls"}]}""";
  private static final String ANSWER =
      """
      {"choices":[{"delta":{"content":"c"},"finish_reason":"stop"}],"usage":{"prompt_tokens":1,"completion_tokens":1}}""";

  private static final Pattern OTHER_FRONTS =
      Pattern.compile(
          "(dev/midturn/(?:cli|protocol|dialect|session|terminal|headless|server|remote|wire)/.*)\\.class");

  private final CompletableFuture<Permission.Response> approval = new CompletableFuture<>();

  private Rehearsal() {}

  public static void main(String[] args) throws IOException, ClassNotFoundException {
    try (Scratch scratch = Scratch.create("midturn-rehearsal");
        ServerSocket model = new ServerSocket(0, 2, InetAddress.getLoopbackAddress())) {
      Daemons.named("scripted-model").newThread(() -> answer(model)).start();
      String[] line = {
        "acp",
        "--model",
        "openai/scripted",
        "--base-url",
        "http://127.0.0.1:" + model.getLocalPort() + "/v1"
      };
      Midturn midturn =
          Midturn.from(
              requireNonNull(AcpCommand.plainFlags(line)),
              Map.of("MIDTURN_HOME", scratch.folder().toString(), "PATH", "/usr/bin:/bin"));
      Pipe toAgent = Pipe.open();
      Pipe toClient = Pipe.open();
      try (LocalAgent agent =
          new LocalAgent(
              midturn,
              Channels.newInputStream(toAgent.source()),
              Channels.newOutputStream(toClient.sink()))) {
        Rehearsal editor = new Rehearsal();
        AgentClient client =
            AgentClient.connect(
                Channels.newInputStream(toClient.source()),
                Channels.newOutputStream(toAgent.sink()),
                editor);
        CompletableFuture.runAsync(() -> editor.play(client, scratch.folder()))
            .orTimeout(30, TimeUnit.SECONDS)
            .whenComplete((done, failure) -> client.close());
        agent.listen();
      }
    }
    var unused = Commands.commandLine().parseArgs("steer", "text");
    loadTheOtherFronts();
  }

  /**
   * These have no part in the turn, and would otherwise be read from the jar while a user waits.
   */
  private static void loadTheOtherFronts() throws IOException, ClassNotFoundException {
    try (JarFile jar = new JarFile(System.getProperty("java.class.path"))) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        Matcher name = OTHER_FRONTS.matcher(entry.getName());
        if (name.matches()) {
          Class.forName(name.group(1).replace('/', '.'), false, Rehearsal.class.getClassLoader());
        }
      }
    }
  }

  @Override
  public void sessionUpdate(SessionUpdate.Notification notification) {}

  @Override
  public CompletableFuture<Permission.Response> requestPermission(Permission.Request request) {
    return approval;
  }

  private void play(AgentClient client, Path folder) {
    Agent agent = client.agent();
    agent
        .initialize(
            new Initialize.Request(
                1,
                ClientCapabilities.QUEUE_UPDATES,
                new Initialize.Implementation("rehearsal", "1")))
        .join();
    SessionId session =
        agent.newSession(new Sessions.New(folder.toString(), List.of())).join().sessionId();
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

  private static void answer(ServerSocket model) {
    for (String chunk = CALL; !model.isClosed(); chunk = ANSWER) {
      try (Socket socket = model.accept()) {
        String body = "data: " + chunk + "\n\ndata: [DONE]\n\n";
        socket
            .getOutputStream()
            .write(
                ("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n"
                        + Integer.toHexString(body.length())
                        + "\r\n"
                        + body
                        + "\r\n0\r\n\r\n")
                    .getBytes(UTF_8));
        socket.getInputStream().transferTo(OutputStream.nullOutputStream());
      } catch (IOException e) {
        // The agent has hung up, or the rehearsal is over.
      }
    }
  }
}
