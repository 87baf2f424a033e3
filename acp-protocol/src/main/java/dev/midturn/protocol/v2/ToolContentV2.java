package dev.midturn.protocol.v2;

import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.json.Fallback;
import dev.midturn.protocol.json.Tag;
import dev.midturn.protocol.json.Tagged;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an editor shows inside a tool-call row. */
@Tagged("type")
public sealed interface ToolContentV2 {
  @Tag("content")
  record Content(ContentBlock content) implements ToolContentV2 {}

  @Tag("diff")
  record Diff(List<Change> changes, @Nullable Patch patch) implements ToolContentV2 {}

  /** Links the row to a child session. */
  @Tag("session")
  record SessionLink(SessionId sessionId) implements ToolContentV2 {}

  /** A kind that this library does not model. */
  @Tag(Tag.DEFAULT)
  record Other() implements ToolContentV2 {}

  /** {@code path} is absolute. */
  record Change(Operation operation, @Nullable String path) {}

  enum Operation {
    ADD,
    DELETE,
    MODIFY,
    MOVE,
    COPY,
    @Fallback
    OTHER
  }

  /** The {@code format} "git_patch" is git's, with absolute paths and no prefixes. */
  record Patch(String format, String text) {}
}
