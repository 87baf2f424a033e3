package dev.midturn.front.terminal.screen;

import dev.midturn.port.Printable;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;

/** How things look. Only the terminal's own colours are used, so any theme works. */
public enum Style {
  PLAIN(AttributedStyle.DEFAULT),
  STRONG(AttributedStyle.BOLD),
  FAINT(AttributedStyle.DEFAULT.faint()),
  THOUGHT(AttributedStyle.DEFAULT.faint().italic()),
  ACCENT(AttributedStyle.DEFAULT.foreground(AttributedStyle.CYAN)),
  USER(AttributedStyle.BOLD.foreground(AttributedStyle.CYAN)),
  KEYWORD(AttributedStyle.DEFAULT.foreground(AttributedStyle.MAGENTA)),
  GOOD(AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN)),
  WARNING(AttributedStyle.DEFAULT.foreground(AttributedStyle.YELLOW)),
  BAD(AttributedStyle.DEFAULT.foreground(AttributedStyle.RED));

  @SuppressWarnings("ImmutableEnumChecker") // It is immutable, but does not say so.
  private final AttributedStyle look;

  Style(AttributedStyle look) {
    this.look = look;
  }

  /** Everything on the screen comes through here, so no text can act as a terminal command. */
  public AttributedString of(String text) {
    return new AttributedString(inert(text), look);
  }

  public AttributedStyle look() {
    return look;
  }

  public static String inert(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > '~' || (c < ' ' && c != '\n')) {
        return Printable.of(text.replace("\r\n", "\n")).replace("\t", "    ");
      }
    }
    return text; // Most text is plain, and this is asked of every delta.
  }
}
