package dev.midturn.front.terminal.command;

import dev.midturn.front.terminal.editor.NotSent;
import dev.midturn.protocol.acp.SessionUpdate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A slash command that the terminal answers itself. {@code hint} names its argument, if it has one.
 * With arguments that it does not take, it goes to the agent.
 */
public record LocalCommand(
    String name,
    @Nullable String hint,
    String description,
    Action action,
    Predicate<String> takes) {
  /** One that takes any arguments. */
  public LocalCommand(String name, @Nullable String hint, String description, Action action) {
    this(name, hint, description, action, any -> true);
  }

  /** What it does with the text after its name. */
  public interface Action {
    void run(String arguments) throws NotSent;
  }

  SessionUpdate.Command announced() {
    return new SessionUpdate.Command(
        name, description, hint == null ? null : new SessionUpdate.CommandInput(hint));
  }
}
