package dev.midturn.protocol.client;

import dev.midturn.protocol.acp.AgentCapabilities;
import dev.midturn.protocol.acp.Initialize;
import java.util.Optional;
import java.util.stream.Stream;

/** The ways into a running turn, best first. */
public enum Dialect {
  /** {@code _midturn/input/submit}. */
  MIDTURN,
  /** {@code _zcoder/input}. */
  ZCODER,
  /** {@code _tansr.com/session/steer}, which has no follow-ups. */
  TANSR,
  /** {@code _session/steering}, which has no follow-ups, and no id under which to try again. */
  SESSION_STEERING;

  /** The best one that an agent advertises. */
  static Optional<Dialect> bestOf(Initialize.Response agent) {
    return Stream.of(values()).filter(dialect -> dialect.isAdvertised(agent)).findFirst();
  }

  /** Whether it can also queue input for when the running task has ended. */
  public boolean hasFollowUps() {
    return this == MIDTURN || this == ZCODER;
  }

  private boolean isAdvertised(Initialize.Response agent) {
    AgentCapabilities.Meta offers =
        agent.agentCapabilities() == null ? null : agent.agentCapabilities().meta();
    return switch (this) {
      case MIDTURN -> serves(agent, "input/submit") && serves(agent, "input/list");
      case ZCODER -> offers != null && Boolean.TRUE.equals(offers.zcoderInputQueue());
      case TANSR ->
          offers != null
              && offers.tansr() != null
              && offers.tansr().midTurnInput() != null
              && offers.tansr().midTurnInput().version() == 1;
      case SESSION_STEERING ->
          agent.meta() != null
              && agent.meta().steering() != null
              && Boolean.TRUE.equals(agent.meta().steering().supported());
    };
  }

  static boolean serves(Initialize.Response agent, String midturnMethod) {
    return Optional.ofNullable(agent.agentCapabilities())
        .map(AgentCapabilities::meta)
        .map(AgentCapabilities.Meta::midturn)
        .filter(midturn -> midturn.version() == 1 && midturn.methods().contains(midturnMethod))
        .isPresent();
  }
}
