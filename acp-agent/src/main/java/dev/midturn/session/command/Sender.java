package dev.midturn.session.command;

import dev.midturn.inbox.Tables;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.TurnId;
import dev.midturn.session.Event;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What the sender of a prompt wants kept with it.
 *
 * @param tags stored in its {@link Event.PromptTaken}
 * @param input the id that a {@code !} command gets; null for none that the sender knows
 * @param alongside a change for the transaction that opens its turn
 * @param canBeAsked whether a person typed it, who can answer a question about it
 */
public record Sender(
    Map<String, String> tags,
    @Nullable InputId input,
    BiConsumer<Tables, TurnId> alongside,
    boolean canBeAsked) {
  public static Sender tagging(Map<String, String> tags) {
    return new Sender(Map.copyOf(tags), null, (tables, turn) -> {}, false);
  }

  static Sender person() {
    return new Sender(Map.of(), null, (tables, turn) -> {}, true);
  }
}
