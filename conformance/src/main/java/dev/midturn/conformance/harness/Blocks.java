package dev.midturn.conformance.harness;

import dev.midturn.conformance.support.Node;
import java.util.List;
import java.util.stream.Stream;

/** ACP content blocks. */
public final class Blocks {
  /** A PNG of one pixel, in Base64. */
  public static final String PIXEL =
      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";

  private Blocks() {}

  /** One text block for each of {@code texts}. */
  public static List<Node> text(String... texts) {
    return Stream.of(texts).map(text -> Node.object("type", "text", "text", text)).toList();
  }

  public static List<Node> textAndImage(String text) {
    return List.of(
        text(text).get(0), Node.object("type", "image", "mimeType", "image/png", "data", PIXEL));
  }
}
