package dev.midturn.session;

import dev.midturn.protocol.content.ContentBlock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What going back, or forward again, did to the workspace.
 *
 * @param handedBack the message that is no longer in the conversation; empty after a redo
 * @param leftAlone files that somebody else may have changed, or that were not recorded
 * @param problem what else could not be taken back, such as a commit or a running job
 * @param copies the folder with a copy of each file that was overwritten or removed, and with the
 *     earlier version of each that was left alone; null if there is neither
 */
public record Rewound(
    List<ContentBlock> handedBack,
    List<String> restored,
    List<String> removed,
    List<String> leftAlone,
    @Nullable String problem,
    @Nullable String copies) {}
