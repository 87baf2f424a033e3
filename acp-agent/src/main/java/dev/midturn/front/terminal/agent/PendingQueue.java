package dev.midturn.front.terminal.agent;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.midturn.protocol.id.InputId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * All that waits in the agent's queue, in its order, and when each will land.
 *
 * @param backlog those that this client has seen become tasks of their own (S3, S5), of which the
 *     agent's list says nothing
 */
public record PendingQueue(List<QueuedInput> inputs, Set<InputId> backlog) {
  static final PendingQueue EMPTY = new PendingQueue(List.of(), Set.of());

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
  public List<QueuedInput> waiting(Predicate<String> isRunning) {
    QueuedInput next = inputs.stream().filter(QueuedInput::isBarrier).findFirst().orElse(null);
    return inputs.stream()
        .filter(input -> !(input.equals(next) && isRunning.test(input.text().substring(1).strip())))
        .toList();
  }

  /** Whether a new steer would have to wait for a {@code !} command. */
  boolean hasBarrier() {
    return inputs.stream().anyMatch(QueuedInput::isBarrier);
  }

  /** The last steer that the model could read sooner than it will. */
  public Optional<QueuedInput> steerToHurry() {
    return inputs.stream().filter(input -> landing(input).canBeHurried()).reduce((a, b) -> b);
  }

  public Landing landing(QueuedInput input) {
    List<QueuedInput> open = inputs.stream().takeWhile(other -> !other.isBarrier()).toList();
    if (input.parked()) {
      return Landing.PARKED;
    } else if (inputs.indexOf(input) > open.size()) {
      return Landing.AFTER_COMMAND;
    } else if (backlog.contains(input.id())) {
      return Landing.BACKLOG;
    } else if (input.followUp()) {
      return Landing.AFTER_TASK;
    }
    // Steers land together, so the most urgent one takes the others along.
    return open.stream()
        .filter(other -> !other.parked() && !other.followUp() && !backlog.contains(other.id()))
        .map(PendingQueue::ownLanding)
        .reduce(ownLanding(input), (a, b) -> a.compareTo(b) < 0 ? a : b);
  }

  private static Landing ownLanding(QueuedInput steer) {
    return switch (steer.timing()) {
      case NOW -> Landing.NOW;
      case HOLD -> Landing.HOLDING;
      case AFTER_BATCH -> Landing.AFTER_STEP;
    };
  }

  /** What was parked and is due again has been resumed. */
  PendingQueue changedTo(List<QueuedInput> latest) {
    return new PendingQueue(
        latest,
        latest.stream()
            .map(QueuedInput::id)
            .filter(id -> backlog.contains(id) || find(id).filter(QueuedInput::parked).isPresent())
            .collect(toUnmodifiableSet()));
  }

  PendingQueue interrupted() {
    return new PendingQueue(
        inputs, inputs.stream().map(QueuedInput::id).collect(toUnmodifiableSet()));
  }
}
