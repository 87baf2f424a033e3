package dev.midturn.server;

import dev.midturn.concurrent.Daemons;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.remote.RemoteAgent;
import dev.midturn.remote.ServerAddress;
import dev.midturn.wire.Token;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.concurrent.FutureTask;

/** {@code midturn acp --connect} in this process. */
final class Relays {
  private Relays() {}

  /** An initialized client of the server at {@code target}. */
  static AgentClient connect(String target, Token token, Duration patience, Client editor)
      throws Exception {
    RemoteAgent agent =
        new RemoteAgent(
            ServerAddress.parse(target),
            token,
            null,
            new RemoteAgent.Patience(patience, patience),
            "test");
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
