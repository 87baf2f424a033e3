package dev.midturn.inbox;

import dev.midturn.protocol.content.ContentBlock;
import java.util.List;

/**
 * What a person meant by what they typed. A slash command may have attachments behind it; a shell
 * command is a lone block of text.
 */
public sealed interface Typed {
  record Words() implements Typed {}

  record Shell(String command) implements Typed {}

  record Slash(SlashCommand command, String arguments) implements Typed {
    /** Whether its text can be a task for the model. */
    public boolean givesTask() {
      return command == SlashCommand.GOAL
          || command == SlashCommand.PLAN
          || command == SlashCommand.REVIEW;
    }

    /** Whether it is answered at once, so that it needs no idle session (D10). */
    public boolean worksDuringTurn() {
      return command == SlashCommand.STATUS
          || command == SlashCommand.JOBS
          || command == SlashCommand.PERMISSIONS
          || (command == SlashCommand.QUEUE && !arguments.equals("resume"));
    }
  }

  static Typed read(List<ContentBlock> content) {
    if (content.isEmpty() || !(content.get(0) instanceof ContentBlock.Text block)) {
      return new Words();
    }
    String text = block.text();
    if (text.startsWith("!") && content.size() == 1) {
      return new Shell(text.substring(1));
    }
    for (SlashCommand command : SlashCommand.values()) {
      String name = "/" + command.word();
      if (text.startsWith(name)
          && (text.length() == name.length()
              || Character.isWhitespace(text.charAt(name.length())))) {
        return new Slash(command, text.substring(name.length()).strip());
      }
    }
    return new Words();
  }
}
