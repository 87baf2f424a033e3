package dev.midturn.acp.v1;

import dev.midturn.acp.Scope;
import dev.midturn.protocol.acp.AgentCapabilities;
import dev.midturn.protocol.acp.ClientCapabilities;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.rpc.Empty;
import java.util.List;

/** What midturn answers to {@code initialize}. */
final class Handshake {
  static final String SETUP = "setup";

  private static final List<String> MIDTURN_METHODS =
      List.of(
          "input/submit",
          "input/status",
          "input/edit",
          "input/drop",
          "input/list",
          "input/clear",
          "session/interrupt",
          "session/rewind");

  private Handshake() {}

  static Initialize.Response answer(ClientCapabilities client, Scope scope, String version) {
    boolean local = scope instanceof Scope.Local;
    Empty yes = new Empty();
    AgentCapabilities capabilities =
        new AgentCapabilities(
            true,
            new AgentCapabilities.Prompts(true, true),
            local ? new AgentCapabilities.Mcp(true) : null,
            new AgentCapabilities.SessionMethods(yes, yes, yes, yes),
            new AgentCapabilities.Meta(
                true,
                new AgentCapabilities.Tansr(new AgentCapabilities.Version(1)),
                new AgentCapabilities.Midturn(1, MIDTURN_METHODS)));
    List<Initialize.AuthMethod> auth =
        local && client.runsTerminalAuth()
            ? List.of(
                new Initialize.AuthMethod(
                    "terminal", SETUP, "Choose a model", "Runs midturn setup", List.of("--setup")))
            : List.of();
    return new Initialize.Response(
        Initialize.PROTOCOL_VERSION,
        capabilities,
        auth,
        new Initialize.Implementation("midturn", version),
        new Initialize.Meta(new Initialize.Steering(true)));
  }
}
