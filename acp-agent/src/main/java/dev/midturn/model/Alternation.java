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
              + "|(successive|consecutive) user",
          Pattern.CASE_INSENSITIVE);
  private static final Message BRIDGE = new Message.Assistant(List.of(), "Noted.", List.of());

  private volatile boolean needed;

  Alternation(String model) {
    needed = STRICT_MODELS.matcher(model).find();
  }

  /** Bridges from now on, if that is what the server complains of. */
  void heed(String complaint) {
    if (COMPLAINT.matcher(complaint).find()) {
      needed = true;
    }
  }

  /** If needed, puts an assistant message before each user message that lacks one. */
  List<Message> apply(List<Message> messages) {
    if (!needed) {
      return messages;
    }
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
