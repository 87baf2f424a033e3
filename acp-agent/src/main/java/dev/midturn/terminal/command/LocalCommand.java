package dev.midturn.terminal.command;

import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.terminal.editor.NotSent;
import org.jspecify.annotations.Nullable;

/**
 * A slash command that the terminal answers itself. {@code hint} names its argument, if it has one.
 */
public record LocalCommand(String name, @Nullable String hint, String description, Action action) {
  /** What it does with the text after its name. */
  public interface Action {
    void run(String arguments) throws NotSent;
  }

  SessionUpdate.Command announced() {
    return new SessionUpdate.Command(
        name, description, hint == null ? null : new SessionUpdate.CommandInput(hint));
  }
}
