package dev.midturn.front.server;

import dev.midturn.config.Settings;
import dev.midturn.front.shared.Token;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelCatalog;
import dev.midturn.port.Tool;
import dev.midturn.session.SessionConfig;
import dev.midturn.session.SessionHost;
import dev.midturn.store.SqliteStore;
import dev.midturn.tool.Toolboxes;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A server in this process, whose scripted model calls one command and then answers. */
@Timeout(60)
abstract class ServerFixture {
  @TempDir Path folder;
  final CompletableFuture<String> toolResult = new CompletableFuture<>();
  SessionHost host;
  Server server;
  Token token;
  ServerConfig site;

  void serve(Duration permissionTimeout, Duration idleLimit) throws IOException {
    Model scripted =
        (request, listener, abort) -> {
          List<Message.Call> calls =
              List.of(new Message.Call("c", Tool.SHELL, "{\"command\":\"true\"}", null));
          if (request.messages().get(request.messages().size() - 1)
              instanceof Message.Result result) {
            toolResult.complete(result.text());
            calls = List.of();
          }
          return new Model.Response(
              new Message.Assistant(List.of(), "ok", calls), Model.Finish.COMPLETE, null);
        };
    Map<String, String> env = Map.of("MIDTURN_HOME", folder.resolve("home").toString());
    host =
        new SessionHost(
            new SqliteStore(folder.resolve("data"), Path.of("target", "native")),
            ModelCatalog.of("scripted", scripted),
            new Toolboxes(Settings.load(Map.of(), env), env),
            SessionConfig.DEFAULT.withApproval(ApprovalPolicy.ASK));
    token = Token.readOrCreate(folder.resolve("token"));
    site =
        new ServerConfig(
            folder.toRealPath(),
            new Address(InetAddress.getLoopbackAddress(), 0, null),
            token,
            ApprovalPolicy.ASK,
            permissionTimeout,
            idleLimit);
    server = Server.start(host, site, null);
  }

  @AfterEach
  void stop() {
    server.close();
  }
}
