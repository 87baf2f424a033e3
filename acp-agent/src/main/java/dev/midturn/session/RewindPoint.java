package dev.midturn.session;

import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.MessageId;
import java.util.List;

/** A message of the user's that the session can go back to just before. */
public record RewindPoint(MessageId messageId, List<ContentBlock> content) {}
