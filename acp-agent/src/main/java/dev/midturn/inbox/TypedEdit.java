package dev.midturn.inbox;

import dev.midturn.protocol.id.InputId;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** An edit as a person types it after {@code /queue} or {@code midturn queue}. */
public final class TypedEdit {
  public static final String USAGE =
      "edit N TEXT | move N BEFORE | now N | hold N | after-batch N | follow-up N";

  private TypedEdit() {}

  /** Makes the edit that {@code typed} describes. Nothing if it describes none. */
  public static Optional<Input> apply(String typed, Inbox inbox) {
    String[] words = typed.split("\\s+", 3);
    InputQueue queue = inbox.queue();
    UnaryOperator<Edit> change =
        switch (words[0] + "/" + words.length) {
          case "edit/3" -> edit -> edit.withText(words[2]);
          case "move/3" ->
              edit -> edit.movedBefore(queue.idOf(words[2].replaceFirst("^before\\s+", "")));
          case "now/2" -> steer(Timing.NOW);
          case "hold/2" -> steer(Timing.HOLD);
          case "after-batch/2" -> steer(Timing.AFTER_BATCH);
          case "follow-up/2" -> edit -> edit.withMode(Mode.FOLLOW_UP);
          default -> null;
        };
    if (change == null) {
      return Optional.empty();
    }
    InputId id = queue.idOf(words[1]);
    return Optional.of(
        inbox.edit(
            change.apply(Edit.of(inbox.find(id).orElseThrow(() -> Refusal.unknownInput(id))))));
  }

  private static UnaryOperator<Edit> steer(Timing timing) {
    return edit -> edit.withMode(Mode.STEER).withTiming(timing);
  }
}
