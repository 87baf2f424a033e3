package dev.midturn.front.terminal.editor;

/** Why the text stays in the editor. The message is for the user. */
public final class NotSent extends Exception {
  private static final long serialVersionUID = 1;

  public NotSent(String why) {
    super(why, null, false, false);
  }
}
