package dev.midturn.front.acp.v1;

import dev.midturn.front.acp.Front;
import dev.midturn.front.acp.SignIn;
import dev.midturn.protocol.acp.AgentCapabilities;
import dev.midturn.protocol.acp.ClientCapabilities;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.rpc.Empty;
import java.util.List;

/** What midturn answers to {@code initialize}. */
final class Handshake {
  private Handshake() {}

  static Initialize.Response answer(Front front, SignIn signIn) {
    Empty yes = new Empty();
    AgentCapabilities capabilities =
        new AgentCapabilities(
            true,
            new AgentCapabilities.Prompts(true, true),
            front.isLocal() ? new AgentCapabilities.Mcp(true) : null,
            new AgentCapabilities.SessionMethods(
                yes, yes, yes, yes, yes, front.isLocal() ? yes : null, yes),
            new AgentCapabilities.Auth(yes),
            front.dialects());
    return new Initialize.Response(
        Initialize.PROTOCOL_VERSION,
        capabilities,
        signIn.isOffered() ? List.of(setup(front.peer().capabilities())) : List.of(),
        new Initialize.Implementation("midturn", front.version()),
        new Initialize.Meta(new Initialize.Steering(true)));
  }

  private static Initialize.AuthMethod setup(ClientCapabilities client) {
    List<String> arguments = List.of(SignIn.ARGUMENT);
    String launcher = System.getProperty("midturn.launcher");
    return new Initialize.AuthMethod(
        "terminal",
        SignIn.METHOD,
        SignIn.NAME,
        SignIn.DESCRIPTION,
        arguments,
        client.wantsAuthCommand() && launcher != null
            ? new Initialize.AuthMeta(new Initialize.AuthCommand(launcher, arguments, SignIn.NAME))
            : null);
  }
}
