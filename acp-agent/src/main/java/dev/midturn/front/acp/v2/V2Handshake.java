package dev.midturn.front.acp.v2;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.front.acp.Front;
import dev.midturn.front.acp.SignIn;
import dev.midturn.protocol.acp.AgentCapabilities;
import dev.midturn.protocol.acp.ClientCapabilities;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.rpc.Empty;
import dev.midturn.protocol.v2.InitializeV2;
import java.util.List;

/** What a client offers in {@code initialize}, and what midturn answers. */
final class V2Handshake {
  private static final Empty YES = new Empty();

  private V2Handshake() {}

  /**
   * Every client takes notices, compaction updates and child sessions, and none lends its files.
   */
  static ClientCapabilities capabilities(InitializeV2.Request request) {
    InitializeV2.ClientOffer offer =
        requireNonNullElse(request.capabilities(), InitializeV2.ClientOffer.NONE);
    return new ClientCapabilities(
        null,
        new ClientCapabilities.Auth(offer.auth() != null && offer.auth().terminal() != null),
        new ClientCapabilities.Updates(YES, YES),
        offer.elicitation(),
        YES,
        offer.meta());
  }

  static InitializeV2.Response answer(Front front, SignIn signIn) {
    InitializeV2.SessionOffer sessions =
        new InitializeV2.SessionOffer(
            new InitializeV2.Prompts(YES, YES),
            front.isLocal() ? new InitializeV2.Mcp(YES, YES) : null,
            YES,
            YES,
            front.isLocal() ? YES : null,
            YES);
    InitializeV2.AuthMethod setup =
        new InitializeV2.AuthMethod(
            "terminal", SignIn.METHOD, SignIn.NAME, SignIn.DESCRIPTION, List.of(SignIn.ARGUMENT));
    return new InitializeV2.Response(
        InitializeV2.PROTOCOL_VERSION,
        new InitializeV2.Info("midturn", front.version()),
        new InitializeV2.AgentOffer(sessions, new AgentCapabilities.Auth(YES), front.dialects()),
        signIn.isOffered() ? List.of(setup) : List.of(),
        new Initialize.Meta(new Initialize.Steering(true)));
  }
}
