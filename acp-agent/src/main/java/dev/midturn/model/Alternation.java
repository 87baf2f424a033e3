package dev.midturn.model;

import dev.midturn.port.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Makes roles alternate for chat templates that insist on it, as Mistral's do. They refuse a user
 * message after a tool result or after another user message, which is just what a steer is.
 */
final class Alternation {
  private static final Pattern STRICT_MODELS =
      Pattern.compile("(mi[sx]|devs|codes|magis|minis|pix)tral", Pattern.CASE_INSENSITIVE);
  private static final Pattern COMPLAINT =
      Pattern.compile(
          "must alternate|should alternate|roles? alternat|unexpected role|after role"
              + "|expected last role|(successive|consecutive) user",
          Pattern.CASE_INSENSITIVE);
  private static final Message BRIDGE = new Message.Assistant(List.of(), "Noted.", List.of());

  private Alternation() {}

  static boolean isKnownToNeedIt(String model) {
    return STRICT_MODELS.matcher(model).find();
  }

  static boolean isAskedFor(String complaint) {
    return COMPLAINT.matcher(complaint).find();
  }

  /** {@code messages} with an assistant message before each user message that lacks one. */
  static List<Message> bridged(List<Message> messages) {
    List<Message> bridged = new ArrayList<>();
    boolean userMaySpeak = true;
    for (Message message : messages) {
      if (message instanceof Message.User && !userMaySpeak) {
        bridged.add(BRIDGE);
      }
      bridged.add(message);
      userMaySpeak = message instanceof Message.Assistant;
    }
    return bridged;
  }
}
