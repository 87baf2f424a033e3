package dev.midturn.session;

import dev.midturn.protocol.content.ContentBlock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What going back, or forward again, did to the workspace.
 *
 * @param handedBack the message that is no longer in the conversation; empty after a redo
 * @param leftAlone files that somebody else has changed since, or that were not recorded
 * @param problem why some or all changes to files could not be taken back
 */
public record Rewound(
    List<ContentBlock> handedBack,
    List<String> restored,
    List<String> removed,
    List<String> leftAlone,
    @Nullable String problem) {}
