package dev.midturn.protocol.content;

import static java.util.stream.Collectors.joining;

import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One piece of a message. */
@Tagged("type")
public sealed interface ContentBlock {
  @Tag("text")
  record Text(String text) implements ContentBlock {}

  /** {@code data} is Base64. */
  @Tag("image")
  record Image(String data, String mimeType, @Nullable String uri) implements ContentBlock {}

  @Tag("audio")
  record Audio(String data, String mimeType) implements ContentBlock {}

  @Tag("resource_link")
  record ResourceLink(String uri, String name, @Nullable String mimeType) implements ContentBlock {}

  @Tag("resource")
  record Resource(Contents resource) implements ContentBlock {
    /** Holds either {@code text} or a Base64 {@code blob}. */
    public record Contents(
        String uri, @Nullable String mimeType, @Nullable String text, @Nullable String blob) {
      public Contents {
        if ((text == null) == (blob == null)) {
          throw new IllegalArgumentException("needs either text or blob");
        }
      }
    }
  }

  /** A message of one text block. */
  static List<ContentBlock> text(String text) {
    return List.of(new Text(text));
  }

  /** What was typed: the blocks of text, without the attachments. */
  static String typed(List<ContentBlock> blocks) {
    return display(blocks.stream().filter(Text.class::isInstance).toList());
  }

  /** A message as one would list it: its texts, with a bracketed name for every other block. */
  static String display(List<ContentBlock> blocks) {
    return blocks.size() == 1
        ? display(blocks.get(0))
        : blocks.stream().map(ContentBlock::display).collect(joining("\n"));
  }

  private static String display(ContentBlock block) {
    if (block instanceof Text text) {
      return text.text();
    } else if (block instanceof ResourceLink link) {
      return "[" + link.uri() + "]";
    } else if (block instanceof Resource embedded) {
      return "[" + embedded.resource().uri() + "]";
    }
    return block instanceof Image ? "[image]" : "[audio]";
  }
}
