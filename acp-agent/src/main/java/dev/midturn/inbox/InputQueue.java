package dev.midturn.inbox;

import static java.util.stream.Collectors.joining;

import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A session's open turn, if it has one, and its pending inputs in the order of the queue. */
public record InputQueue(@Nullable TurnId openTurn, List<Input> inputs) {
  public long parkedCount() {
    return inputs.stream().filter(Input::isParked).count();
  }

  /** Whether a steer of at least this timing waits for the running task (H2). */
  public boolean hasSteer(Timing atLeast) {
    return !inputs.isEmpty()
        && DeliveryOrder.steersAtAnyPace(inputs).stream()
            .anyMatch(steer -> steer.timing().isAtLeast(atLeast));
  }

  /** When each of the {@link #inputs} will enter the conversation. */
  public List<Landing> landings() {
    return DeliveryOrder.landings(inputs);
  }

  /** The input that a person means by its id, or by its place in {@link #numbered}. */
  public InputId idOf(String name) {
    InputId id = new InputId(name);
    int place =
        name.matches("\\d{1,9}") && inputs.stream().noneMatch(input -> input.id().equals(id))
            ? Integer.parseInt(name)
            : 0;
    return place >= 1 && place <= inputs.size() ? inputs.get(place - 1).id() : id;
  }

  /** One line {@code PLACE. [ID] mode: text} for each input, with any timing that cuts in. */
  public String numbered() {
    StringBuilder lines = new StringBuilder();
    for (int i = 0; i < inputs.size(); i++) {
      Input input = inputs.get(i);
      boolean cutsIn = input.mode() == Mode.STEER && input.timing() != Timing.AFTER_BATCH;
      lines
          .append(i + 1)
          .append(". ")
          .append(line(input, cutsIn ? "  (" + Json.nameOf(input.timing()) + ")" : ""));
    }
    return lines.toString();
  }

  /** One line {@code [ID] mode: text} for each input. */
  public String listing() {
    return inputs.stream().map(input -> line(input, "")).collect(joining());
  }

  private static String line(Input input, String remark) {
    return "["
        + input.id()
        + "] "
        + Json.nameOf(input.mode())
        + ": "
        + input.text()
        + remark
        + "\n";
  }
}
