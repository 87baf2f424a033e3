package dev.midturn.front.terminal.overlay;

import org.jspecify.annotations.Nullable;

/** Holds the one overlay that is open, if any is. */
public final class OverlaySlot {
  private @Nullable Overlay overlay;

  /** It takes the place of one that is open. */
  public void open(Overlay opened) {
    overlay = opened;
  }

  public void close() {
    overlay = null;
  }

  public @Nullable Overlay current() {
    return overlay == null || overlay.isDone() ? null : overlay;
  }

  public boolean isOpen() {
    return current() != null;
  }
}
