import dev.midturn.protocol.acp.*;
import dev.midturn.protocol.client.*;
import dev.midturn.protocol.id.SessionId;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

public class Steering implements Client {
  public static void main(String[] command) throws Exception {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try (AgentClient client =
        AgentClient.connect(process.getInputStream(), process.getOutputStream(), new Steering())) {
      client.initialize(ClientCapabilities.NONE, new Initialize.Implementation("example", "1")).join();
      System.out.println("dialect: " + client.dialect().orElseThrow());

      String cwd = Path.of("").toAbsolutePath().toString();
      SessionId session = client.agent().newSession(new Sessions.New(cwd, List.of())).join().sessionId();
      var turn = client.agent().prompt(Prompt.Request.of(session, "Look around"));

      report(client.steer(session, "Skip the tests").join());
      System.out.println("turn: " + turn.join().stopReason());
      report(client.steer(session, "Too late").join());
    }
    process.waitFor();
  }

  static void report(Steered result) {
    if (result instanceof Steered.Accepted) {
      System.out.println("accepted: clear the input box");
    } else if (result instanceof Steered.Refused refused) {
      System.out.println("refused: " + refused.reason());
    } else if (result instanceof Steered.Uncertain uncertain) {
      System.out.println("keep for a retry: " + uncertain.retry().id());
    }
  }

  @Override
  public void sessionUpdate(SessionUpdate.Notification notification) {
    // Draw notification.update() here. A consumed steer arrives as a SessionUpdate.UserChunk.
  }

  @Override
  public CompletableFuture<Permission.Response> requestPermission(Permission.Request request) {
    return CompletableFuture.completedFuture(new Permission.Response(new Permission.Outcome.Cancelled()));
  }
}
