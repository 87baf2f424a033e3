package dev.midturn.front.terminal.editor;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A text that has the shape of a slash command, whether or not there is one of that name. */
public record SlashWord(String name, String arguments) {
  /** The shape of a slash command, which a path such as /etc/hosts does not have. */
  private static final Pattern SHAPE = Pattern.compile("/([\\p{L}\\p{N}_:.-]{1,100})(?:\\s|\\z)");

  public static @Nullable SlashWord in(String text) {
    Matcher word = SHAPE.matcher(text);
    return word.lookingAt()
        ? new SlashWord(word.group(1), text.substring(word.end()).strip())
        : null;
  }
}
