package dev.midturn.inbox;

import dev.midturn.inbox.Input.Stage;
import dev.midturn.inbox.Preferences.Pace;
import java.util.List;

/** Which of the pending inputs go next (D1 to D5). */
final class DeliveryOrder {
  private final List<Input> due;
  private final Preferences preferences;

  /**
   * {@code pending} is in the order of the queue. Parked input neither runs nor holds anything
   * back.
   */
  DeliveryOrder(List<Input> pending, Preferences preferences) {
    this.due = pending.stream().filter(Input::isDue).toList();
    this.preferences = preferences;
  }

  /** The steers that may join the running task. */
  List<Input> steers() {
    return waiting(Mode.STEER, preferences.steering());
  }

  /** The steers that the running task is to get, in this step or in later ones. */
  static List<Input> steersAtAnyPace(List<Input> pending) {
    return new DeliveryOrder(pending, Preferences.DEFAULT).waiting(Mode.STEER, Pace.ALL);
  }

  /** What opens the next task: some messages, one shell command, or nothing. */
  List<Input> nextTask() {
    if (due.isEmpty()) {
      return List.of();
    }
    Input first = due.get(0);
    if (first.stage() == Stage.BACKLOG || first.isShell()) {
      return List.of(first);
    }
    List<Input> steers = steers();
    return steers.isEmpty() ? waiting(Mode.FOLLOW_UP, preferences.followUp()) : steers;
  }

  private List<Input> waiting(Mode mode, Pace pace) {
    return due.stream()
        .takeWhile(input -> !input.isShell()) // The barrier.
        .filter(input -> input.stage() == Stage.WAITING && input.mode() == mode)
        .limit(pace == Pace.ALL ? Long.MAX_VALUE : 1)
        .toList();
  }
}
