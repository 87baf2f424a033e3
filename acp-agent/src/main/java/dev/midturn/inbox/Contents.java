package dev.midturn.inbox;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import java.util.Base64;
import java.util.List;

/** Refuses content that could not be delivered whole (A4). */
public final class Contents {
  private static final List<String> IMAGE_TYPES =
      List.of("image/png", "image/jpeg", "image/gif", "image/webp");

  /** For the JSON around a block's text. */
  private static final int BYTES_PER_BLOCK = 32;

  private Contents() {}

  public static void check(List<ContentBlock> content) {
    if (content.stream()
        .allMatch(block -> block instanceof ContentBlock.Text text && text.text().isBlank())) {
      throw Refusal.invalid("The message is empty");
    }
    for (ContentBlock block : content) {
      if (block instanceof ContentBlock.Audio) {
        throw Refusal.invalid("Audio is not supported");
      } else if (block instanceof ContentBlock.Resource embedded
          && embedded.resource().text() == null) {
        throw Refusal.invalid(
            "A binary resource is not supported; send a resource link to "
                + embedded.resource().uri());
      } else if (block instanceof ContentBlock.Image image) {
        check(image);
      } else if (block instanceof ContentBlock.Text text && !Json.isText(text.text())) {
        throw Refusal.invalid("The text holds a lone surrogate, which is not Unicode text");
      }
    }
  }

  /** About the bytes that {@code content} takes, worked out without a copy of it. */
  public static long size(List<ContentBlock> content) {
    long bytes = 0;
    for (ContentBlock block : content) {
      if (block instanceof ContentBlock.Text text) {
        bytes += utf8Length(text.text());
      } else if (block instanceof ContentBlock.Image image) {
        bytes += image.data().length() + utf8Length(requireNonNullElse(image.uri(), ""));
      } else {
        bytes += utf8Length(Json.write(block));
      }
    }
    return bytes + (long) BYTES_PER_BLOCK * content.size();
  }

  /** Once in history, an image that no model can read would fail every later request. */
  private static void check(ContentBlock.Image image) {
    if (!IMAGE_TYPES.contains(image.mimeType())) {
      throw Refusal.invalid(
          "An image's mimeType must be one of: " + String.join(", ", IMAGE_TYPES));
    }
    try {
      if (Base64.getDecoder().decode(image.data()).length == 0) {
        throw Refusal.invalid("An image's data is empty");
      }
    } catch (IllegalArgumentException e) {
      throw Refusal.invalid("An image's data must be Base64");
    }
  }

  private static long utf8Length(String text) {
    long bytes = text.length();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      bytes += c < 0x80 ? 0 : c < 0x800 || Character.isSurrogate(c) ? 1 : 2;
    }
    return bytes;
  }
}
