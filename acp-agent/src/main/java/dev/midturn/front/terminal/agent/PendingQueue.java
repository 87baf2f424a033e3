package dev.midturn.front.terminal.agent;

import dev.midturn.protocol.dialect.MidturnInput.Landing;
import dev.midturn.protocol.id.InputId;
import java.util.List;
import java.util.Optional;

/** All that waits in the agent's queue, in its order. */
public record PendingQueue(List<QueuedInput> inputs) {
  static final PendingQueue EMPTY = new PendingQueue(List.of());

  public boolean isEmpty() {
    return inputs.isEmpty();
  }

  public int size() {
    return inputs.size();
  }

  public Optional<QueuedInput> find(InputId id) {
    return inputs.stream().filter(input -> input.id().equals(id)).findFirst();
  }

  /** All but a {@code !} command that has started, which the agent lists until it ends. */
  public List<QueuedInput> waiting() {
    return inputs.stream().filter(input -> input.landing() != Landing.RUNNING).toList();
  }

  /** Whether a new steer would have to wait for a {@code !} command. */
  boolean hasBarrier() {
    return inputs.stream().anyMatch(QueuedInput::isBarrier);
  }

  /** The last steer that the model could read sooner than it will. */
  public Optional<QueuedInput> steerToHurry() {
    return inputs.stream()
        .filter(
            input ->
                input.landing() == Landing.BEFORE_NEXT_CHANGE
                    || input.landing() == Landing.AFTER_STEP)
        .reduce((earlier, later) -> later);
  }
}
