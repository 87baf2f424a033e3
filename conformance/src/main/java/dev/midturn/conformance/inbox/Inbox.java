package dev.midturn.conformance.inbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.support.Node;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What every dialect can do: steer the open turn. */
public abstract class Inbox {
  private AcpSession session;

  Inbox(AcpSession session) {
    this.session = session;
  }

  /** The turn to address, if one is open. */
  public abstract Optional<Node> target();

  /** Sends {@code input} without waiting for the answer. */
  public abstract Call send(Input input);

  /** Reads a result of {@link #send}. */
  abstract Fate read(Node result);

  /** Carries on with the same session in another process. */
  public final void moveTo(AcpSession reloaded) {
    session = reloaded;
  }

  /** A steer for the open turn under a new id, not yet sent. */
  public final Input draft(String text) {
    Node target = target().orElseThrow(() -> new AssertionError("the agent shows no open turn"));
    return new Input(UUID.randomUUID().toString().replace("-", ""), Input.Mode.STEER, text, target);
  }

  public final Fate fate(Call call) {
    return call.failed() ? Fate.REFUSED : read(call.result());
  }

  public final Fate submit(Input input) {
    return fate(send(input));
  }

  /** Steers the open turn, which must accept it. */
  @CanIgnoreReturnValue
  public final Input steer(String text) {
    return accept(draft(text));
  }

  final Input accept(Input input) {
    Call call = send(input);
    assertThat(fate(call)).as("the answer %s", call.response().line()).isEqualTo(Fate.ACCEPTED);
    return input;
  }

  final Call call(String method, @Nullable Object... params) {
    return session.call(method, params);
  }
}
