package dev.midturn.model;

import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.protocol.content.ContentBlock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Images that a model would not take. They stay in history, so they are replaced in its requests:
 * otherwise one screenshot would make every later request of the session fail.
 */
final class RefusedImages {
  private static final Pattern COMPLAINT =
      Pattern.compile("(?i)image|vision|multi-?modal|content.* must be a string");
  private static final ContentBlock PLACEHOLDER =
      new ContentBlock.Text("[An image was here, which this model cannot be shown.]");

  /** Hashes, so that the images of a closed session can be freed. */
  private final Set<Integer> refused = ConcurrentHashMap.newKeySet();

  /** Returns whether the server complains of images, and {@code sent} had any. */
  boolean heed(String complaint, Model.Request sent) {
    boolean any = false;
    if (COMPLAINT.matcher(complaint).find()) {
      for (Message message : sent.messages()) {
        if (message instanceof Message.User user) {
          for (ContentBlock.Image image : UserText.images(user)) {
            refused.add(image.hashCode());
            any = true;
          }
        }
      }
    }
    return any;
  }

  Model.Request replaceIn(Model.Request request) {
    if (refused.isEmpty()) {
      return request;
    }
    List<Message> messages = new ArrayList<>(request.messages());
    messages.replaceAll(
        message ->
            message instanceof Message.User user
                ? new Message.User(user.content().stream().map(this::replace).toList())
                : message);
    return new Model.Request(request.systemPrompt(), request.tools(), messages);
  }

  private ContentBlock replace(ContentBlock block) {
    return block instanceof ContentBlock.Image && refused.contains(block.hashCode())
        ? PLACEHOLDER
        : block;
  }
}
