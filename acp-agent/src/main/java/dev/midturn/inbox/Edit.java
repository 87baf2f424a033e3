package dev.midturn.inbox;

import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.InputId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change to an input that waits. Null leaves a thing as it is.
 *
 * @param revision that of the receipt on which the change is based
 * @param before the pending input that it is to go in front of
 */
public record Edit(
    InputId id,
    int revision,
    @Nullable List<ContentBlock> content,
    @Nullable Mode mode,
    @Nullable Timing timing,
    @Nullable InputId before) {
  /** No change yet to {@code input} as it stands. */
  public static Edit of(Input input) {
    return new Edit(input.id(), input.revision(), null, null, null, null);
  }

  public Edit withText(String text) {
    return new Edit(id, revision, ContentBlock.text(text), mode, timing, before);
  }

  public Edit withMode(Mode other) {
    return new Edit(id, revision, content, other, timing, before);
  }

  public Edit withTiming(Timing other) {
    return new Edit(id, revision, content, mode, other, before);
  }

  public Edit movedBefore(InputId other) {
    return new Edit(id, revision, content, mode, timing, other);
  }
}
