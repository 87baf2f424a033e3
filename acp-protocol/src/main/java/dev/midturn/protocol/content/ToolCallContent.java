package dev.midturn.protocol.content;

import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import org.jspecify.annotations.Nullable;

/** What an editor shows inside a tool-call row. */
@Tagged("type")
public sealed interface ToolCallContent {
  @Tag("content")
  record Content(ContentBlock content) implements ToolCallContent {}

  /** A change to the file at an absolute {@code path}; a new file has no {@code oldText}. */
  @Tag("diff")
  record Diff(String path, @Nullable String oldText, String newText) implements ToolCallContent {}

  /** Links the row to a child session. */
  @Tag("session")
  record SessionLink(SessionId sessionId) implements ToolCallContent {}

  /** A kind that this library does not model. */
  @Tag(Tag.DEFAULT)
  record Other() implements ToolCallContent {}

  static ToolCallContent text(String text) {
    return new Content(new ContentBlock.Text(text));
  }
}
