package dev.midturn.conformance.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Blocks;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.support.Node;
import java.util.Optional;

/** {@code _session/steering}, asked never to start a turn. */
public final class SteeringInbox extends Inbox {
  public SteeringInbox(AcpSession session) {
    super(session);
  }

  /** This dialect cannot ask, and addresses whichever turn is open. */
  @Override
  public Optional<Node> target() {
    return Optional.of(Node.object());
  }

  @Override
  public Call send(Input input) {
    Node meta = Node.object("steering", Node.object("idleBehavior", "promptRequired"));
    return call("_session/steering", "prompt", Blocks.text(input.text()), "_meta", meta);
  }

  @Override
  Fate read(Node result) {
    assertThat(result.get("outcome").text()).isIn("injected", "promptRequired");
    return result.get("outcome").is("injected") ? Fate.ACCEPTED : Fate.REFUSED;
  }
}
