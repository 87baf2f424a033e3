package dev.midturn.model;

import dev.midturn.port.Message;
import dev.midturn.protocol.content.ContentBlock;
import java.util.ArrayList;
import java.util.List;

/** The text that a model is shown for the blocks of a user message. */
final class UserText {
  private UserText() {}

  /** Any block but an image. */
  static String of(ContentBlock block) {
    if (block instanceof ContentBlock.ResourceLink link) {
      return "[" + link.name() + "](" + link.uri() + ")";
    }
    if (block instanceof ContentBlock.Resource embedded && embedded.resource().text() != null) {
      return "<file uri=\"%s\">\n%s\n</file>"
          .formatted(embedded.resource().uri(), embedded.resource().text());
    }
    return ContentBlock.display(List.of(block));
  }

  /** All blocks but the images, as one text. A lone text block stays as it is. */
  static String of(Message.User user) {
    List<String> texts = new ArrayList<>();
    for (ContentBlock block : user.content()) {
      if (!(block instanceof ContentBlock.Image)) {
        texts.add(of(block));
      }
    }
    return texts.size() == 1 ? texts.get(0) : String.join("\n", texts);
  }

  static List<ContentBlock.Image> images(Message.User user) {
    List<ContentBlock.Image> images = new ArrayList<>();
    for (ContentBlock block : user.content()) {
      if (block instanceof ContentBlock.Image image) {
        images.add(image);
      }
    }
    return images;
  }
}
