package dev.midturn.inbox;

import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import dev.midturn.protocol.id.TurnId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a prompt's key stands for: enough to tell a retry from a mistake, and to find its message.
 *
 * @param after a place in the journal before that message
 * @param input the id that it has if it went through the queue
 * @param turn the turn that it opened, if it opened one
 */
public record KeyedPrompt(
    List<ContentBlock> content, long after, InputId input, @Nullable TurnId turn) {}
