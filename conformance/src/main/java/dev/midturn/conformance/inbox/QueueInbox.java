package dev.midturn.conformance.inbox;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.support.Node;
import java.util.List;

/** A dialect with follow-ups, shell commands, and a queue that outlives its turn. */
public abstract class QueueInbox extends ReceiptInbox {
  QueueInbox(AcpSession session) {
    super(session);
  }

  /** The texts that wait, in arrival order. */
  public abstract List<String> pending();

  public abstract Call drop(Input input);

  /** Queues a follow-up for the open turn, which must accept it. */
  @CanIgnoreReturnValue
  public final Input followUp(String text) {
    return accept(draft(text).withMode(Input.Mode.FOLLOW_UP));
  }

  @Override
  final Fate read(Node result) {
    return Fate.ofState(result.get("state"));
  }
}
