package dev.midturn.inbox;

import static java.util.stream.Collectors.toSet;

import dev.midturn.inbox.Input.Stage;
import dev.midturn.inbox.Preferences.Pace;
import dev.midturn.protocol.id.InputId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Which of the pending inputs go next (D1 to D5). */
final class DeliveryOrder {
  private final List<Input> due;
  private final Preferences preferences;

  /**
   * Takes {@code pending} in the order of the queue. Parked input neither runs nor holds anything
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
        .takeWhile(input -> !input.isShell()) // Nothing overtakes a command (D5).
        .filter(input -> input.stage() == Stage.WAITING && input.mode() == mode)
        .limit(pace == Pace.ALL ? Long.MAX_VALUE : 1)
        .toList();
  }

  /** When each of the {@code pending} inputs will land, in their order. */
  static List<Landing> landings(List<Input> pending) {
    // Steers land together, so the most urgent one takes the others along.
    List<Input> steers = steersAtAnyPace(pending);
    Timing urgency =
        steers.stream()
            .map(Input::timing)
            .max(Comparator.naturalOrder())
            .orElse(Timing.AFTER_BATCH);
    Set<InputId> cutIn =
        urgency == Timing.NOW ? steers.stream().map(Input::id).collect(toSet()) : Set.of();
    List<Landing> landings = new ArrayList<>();
    boolean behindCommand = false;
    for (Input input : pending) {
      landings.add(
          cutIn.contains(input.id()) ? Landing.NOW : landing(input, behindCommand, urgency));
      behindCommand |= input.isShell() && !input.isParked();
    }
    return landings;
  }

  private static Landing landing(Input input, boolean behindCommand, Timing urgency) {
    if (input.isParked()) {
      return Landing.PARKED;
    } else if (input.stage() == Stage.CLAIMED) {
      return Landing.RUNNING;
    } else if (behindCommand) {
      return Landing.AFTER_COMMAND;
    } else if (input.stage() == Stage.BACKLOG) {
      return Landing.OWN_TASK;
    } else if (input.mode() == Mode.FOLLOW_UP) {
      return Landing.AFTER_TASK;
    }
    return urgency == Timing.HOLD ? Landing.BEFORE_NEXT_CHANGE : Landing.AFTER_STEP;
  }
}
