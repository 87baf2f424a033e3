package dev.midturn.inbox;

import static java.util.stream.Collectors.joining;

import dev.midturn.protocol.id.TurnId;
import dev.midturn.protocol.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A session's open turn, if it has one, and its pending inputs in arrival order. */
public record InputQueue(@Nullable TurnId openTurn, List<Input> inputs) {
  public long parkedCount() {
    return inputs.stream().filter(Input::isParked).count();
  }

  /** One line {@code [ID] mode: text} for each input. */
  public String listing() {
    return inputs.stream()
        .map(
            input ->
                "[" + input.id() + "] " + Json.nameOf(input.mode()) + ": " + input.text() + "\n")
        .collect(joining());
  }
}
