package dev.midturn.model.format;

import dev.midturn.port.Message;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Makes roles alternate for chat templates that insist on it, as Mistral's do. They refuse a user
 * message after a tool result or after another user message, which is just what a steer is.
 */
public final class Alternation {
  private static final Pattern STRICT_MODELS =
      Pattern.compile("(mi[sx]|devs|codes|magis|minis|pix)tral", Pattern.CASE_INSENSITIVE);
  private static final Pattern COMPLAINT =
      Pattern.compile(
          "must alternate|should alternate|roles? alternat|unexpected role|after role"
              + "|(successive|consecutive) user",
          Pattern.CASE_INSENSITIVE);

  /** What the assistant is made to say where the roles would not alternate. */
  public static final Message.Assistant FILLER =
      new Message.Assistant(List.of(), "Noted.", List.of());

  private Alternation() {}

  public static boolean isMistral(String model) {
    return STRICT_MODELS.matcher(model).find();
  }

  public static boolean isAskedFor(String complaint) {
    return COMPLAINT.matcher(complaint).find();
  }
}
