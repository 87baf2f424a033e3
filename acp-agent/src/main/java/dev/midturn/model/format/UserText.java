package dev.midturn.model.format;

import static java.util.stream.Collectors.joining;

import dev.midturn.port.Message;
import dev.midturn.protocol.content.ContentBlock;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;

/** The text that a model is shown for the blocks of a user message. */
public final class UserText {
  private UserText() {}

  /** Any block but an image. */
  public static String of(ContentBlock block) {
    if (block instanceof ContentBlock.ResourceLink link) {
      return "[" + link.name() + "](" + usable(link.uri()) + ")";
    }
    if (block instanceof ContentBlock.Resource embedded && embedded.resource().text() != null) {
      return "<file path=\"%s\">\n%s\n</file>"
          .formatted(usable(embedded.resource().uri()), embedded.resource().text());
    }
    return ContentBlock.display(List.of(block));
  }

  /** All blocks but the images, as one text. A lone text block stays as it is. */
  public static String of(Message.User user) {
    return user.content().stream()
        .filter(block -> !(block instanceof ContentBlock.Image))
        .map(UserText::of)
        .collect(joining("\n"));
  }

  public static List<ContentBlock.Image> images(Message.User user) {
    return user.content().stream()
        .filter(ContentBlock.Image.class::isInstance)
        .map(ContentBlock.Image.class::cast)
        .toList();
  }

  public static String dataUrl(ContentBlock.Image image) {
    return "data:" + image.mimeType() + ";base64," + image.data();
  }

  /** A local file's URI as the path that tools take, with the lines that an editor may add. */
  private static String usable(String uri) {
    try {
      URI parsed = new URI(uri);
      if ("file".equals(parsed.getScheme())
          && parsed.getPath() != null
          && (parsed.getAuthority() == null || parsed.getAuthority().equals("localhost"))) {
        return parsed.getPath() + (parsed.getFragment() == null ? "" : " #" + parsed.getFragment());
      }
      return uri;
    } catch (URISyntaxException notEscaped) {
      return uri.replaceFirst("^file://(?=/)", "");
    }
  }
}
