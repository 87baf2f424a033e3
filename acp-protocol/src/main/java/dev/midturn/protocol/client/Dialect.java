package dev.midturn.protocol.client;

import dev.midturn.protocol.acp.AgentCapabilities;
import dev.midturn.protocol.acp.Initialize;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.dialect.MidturnInput;
import dev.midturn.protocol.v2.InitializeV2;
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
  /**
   * Version 2's own {@code session/prompt}, which has no follow-ups. An idle agent starts a turn.
   */
  PROMPT,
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

  /** What {@code steer} has that this dialect cannot carry; empty if it can carry it all. */
  Optional<String> lackFor(Steer steer) {
    if (steer.mode() == MidturnInput.Mode.FOLLOW_UP && !hasFollowUps()) {
      return Optional.of("follow-ups");
    } else if (steer.timing() != MidturnInput.Timing.AFTER_BATCH && this != MIDTURN) {
      return Optional.of("timing for a steer");
    } else if ((this == ZCODER || this == TANSR)
        && !steer.content().stream().allMatch(ContentBlock.Text.class::isInstance)) {
      return Optional.of("attachments while it works");
    }
    return Optional.empty();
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
      case PROMPT -> agent.protocolVersion() >= InitializeV2.PROTOCOL_VERSION;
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
