package dev.midturn.front.acp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.midturn.protocol.content.ContentBlock;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Editors embed some files as Base64 blobs that a model can take as an image or as text. */
public final class Attachments {
  private Attachments() {}

  /** A blob that is neither stays as it is, and is refused like any unsupported content (A4). */
  public static List<ContentBlock> decoded(List<ContentBlock> prompt) {
    List<ContentBlock> blocks = new ArrayList<>(prompt.size());
    for (ContentBlock block : prompt) {
      blocks.add(block instanceof ContentBlock.Resource embedded ? decoded(embedded) : block);
    }
    return blocks;
  }

  private static ContentBlock decoded(ContentBlock.Resource embedded) {
    ContentBlock.Resource.Contents file = embedded.resource();
    String type = file.mimeType();
    if (file.blob() == null) {
      return embedded;
    } else if (type != null && type.startsWith("image/") && !type.endsWith("+xml")) {
      return new ContentBlock.Image(file.blob(), type, file.uri());
    }
    try {
      String text =
          UTF_8
              .newDecoder()
              .decode(ByteBuffer.wrap(Base64.getDecoder().decode(file.blob())))
              .toString();
      return text.indexOf('\0') >= 0
          ? embedded
          : new ContentBlock.Resource(
              new ContentBlock.Resource.Contents(file.uri(), type, text, null));
    } catch (CharacterCodingException | IllegalArgumentException notText) {
      return embedded;
    }
  }
}
