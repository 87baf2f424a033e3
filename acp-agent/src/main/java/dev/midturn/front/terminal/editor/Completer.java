package dev.midturn.front.terminal.editor;

import dev.midturn.front.terminal.overlay.Picker;
import java.util.List;

/** Says what the word before the cursor could become. */
public interface Completer {
  /** {@code text} takes the place of the draft from {@code start} to the cursor. */
  record Completion(int start, String text) {}

  /** The completions, the best first. Empty if this completer does not handle the word. */
  List<Picker.Item<Completion>> complete(String beforeCursor);
}
