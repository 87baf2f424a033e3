package dev.midturn.front.demo;

import dev.midturn.protocol.acp.Agent;
import dev.midturn.protocol.acp.Client;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.client.AgentClient;
import dev.midturn.protocol.dialect.MidturnInput;
import java.io.IOException;
import java.nio.file.Path;

/** An agent process with the scripted model and a home of its own. */
record DemoAgent(Process process, AgentClient client) implements AutoCloseable {

  static DemoAgent start(Path launcher, Path home, Client listener) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(launcher.toString(), "acp", "--model", "demo", "--approve", "all")
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    command.environment().keySet().removeIf(name -> name.startsWith("MIDTURN_"));
    command.environment().put("MIDTURN_HOME", home.toString());
    Process process = command.start();
    AgentClient client =
        AgentClient.connect(process.getInputStream(), process.getOutputStream(), listener);
    client
        .agent()
        .initialize(new Initialize.Request(Initialize.PROTOCOL_VERSION, null, null))
        .join();
    return new DemoAgent(process, client);
  }

  Agent methods() {
    return client.agent();
  }

  MidturnInput inputs() {
    return client.extension(MidturnInput.class);
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    client.close();
    process.onExit().join();
  }
}
