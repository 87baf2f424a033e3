package dev.midturn.inbox;

import dev.midturn.protocol.id.SessionId;
import dev.midturn.protocol.id.ToolCallId;
import org.jspecify.annotations.Nullable;

/**
 * A session that an agent has started to do a part of its work.
 *
 * @param row the call of the parent's that started it, if one did
 * @param job the id by which the parent's model knows it; null if midturn itself started it
 */
public record Child(
    SessionId id,
    SessionId parent,
    String title,
    @Nullable ToolCallId row,
    @Nullable Integer job) {}
