package dev.midturn.front.server;

import dev.midturn.concurrent.Daemons;
import dev.midturn.front.remote.RemoteAgent;
import dev.midturn.front.remote.RemoteServer;
import dev.midturn.front.remote.ServerAddress;
import dev.midturn.front.shared.Token;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.client.AgentClient;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.concurrent.FutureTask;

/** {@code midturn acp --connect} in this process. */
final class Relays {
  private Relays() {}

  /** An initialized client of the server at {@code target}. */
  static AgentClient connect(String target, Token token, Duration timeout, Client editor)
      throws Exception {
    RemoteAgent agent =
        new RemoteAgent(
            new RemoteServer(
                ServerAddress.parse(target), token, new RemoteServer.Timeouts(timeout, timeout)),
            null);
    Pipe requests = Pipe.open();
    Pipe replies = Pipe.open();
    FutureTask<Boolean> serving =
        new FutureTask<>(
            () -> {
              agent.serve(
                  Channels.newInputStream(requests.source()),
                  Channels.newOutputStream(replies.sink()));
              return true;
            });
    Daemons.start("remote-agent", serving);
    AgentClient client =
        AgentClient.connect(
            Channels.newInputStream(replies.source()),
            Channels.newOutputStream(requests.sink()),
            editor);
    client.agent().initialize(new Initialize.Request(1, null, null)).get();
    return client;
  }
}
