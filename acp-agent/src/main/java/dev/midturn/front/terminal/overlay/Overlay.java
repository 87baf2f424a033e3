package dev.midturn.front.terminal.overlay;

import dev.midturn.front.terminal.screen.Key;

/**
 * Takes all keys from when it is opened in the {@link OverlaySlot} until it says that it is done.
 */
public sealed interface Overlay permits Picker, Pager {
  void press(Key key);

  boolean isDone();
}
