package dev.midturn.front.terminal.editor;

import dev.midturn.front.terminal.overlay.ChoiceRows;
import dev.midturn.front.terminal.overlay.Picker;
import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Rows;
import java.util.ArrayList;
import java.util.List;
import org.jline.utils.AttributedString;

/** The completions that stand under the editor while a command or a file's name is typed. */
public final class CompletionMenu {
  private static final int MAX_ROWS = 6;

  private final InputEditor editor;
  private final List<Completer> completers;

  /** The text before the cursor that the three fields below are about. */
  private String typed = "";

  private int selected;
  private boolean dismissed;
  private boolean seen;

  public CompletionMenu(InputEditor editor, List<Completer> completers) {
    this.editor = editor;
    this.completers = completers;
  }

  /** Keeps it closed until the text changes. */
  public void dismiss() {
    var unused = items();
    dismissed = true;
  }

  /** False if the key is not for the menu. */
  public boolean press(Key key) {
    List<Picker.Item<Completer.Completion>> items = items();
    if (items.isEmpty()) {
      return false;
    }
    Completer.Completion choice = items.get(Math.min(selected, items.size() - 1)).value();
    boolean isTypedOut = typed.substring(choice.start()).equals(choice.text().strip());
    // A user who types ahead has not seen the menu, so their Enter and Esc are not meant for it.
    if (key.action() == Key.Action.TAB
        || (key.action() == Key.Action.ENTER && seen && !isTypedOut)) {
      editor.complete(choice.start(), choice.text());
    } else if (key.action() == Key.Action.ESCAPE && seen) {
      dismissed = true;
    } else if (key.action() == Key.Action.UP || key.action() == Key.Action.DOWN) {
      selected = Math.floorMod(selected + (key.action() == Key.Action.UP ? -1 : 1), items.size());
      seen = true;
    } else {
      return false;
    }
    return true;
  }

  /** At most {@code height} rows, its keys included; none while it is closed. */
  public List<AttributedString> rows(int width, int height) {
    List<Picker.Item<Completer.Completion>> items = items();
    if (items.isEmpty()) {
      return List.of();
    }
    seen = true;
    int room = Math.max(1, Math.min(MAX_ROWS, height - 1));
    List<AttributedString> rows = new ArrayList<>(ChoiceRows.of(items, selected, width, room));
    List<String> hints = new ArrayList<>(List.of("tab complete", "↑↓ select", "esc close"));
    if (items.size() > room) {
      hints.add((selected + 1) + " of " + items.size());
    }
    rows.add(Rows.hints(hints, width));
    return rows;
  }

  private List<Picker.Item<Completer.Completion>> items() {
    String now = editor.text().substring(0, editor.cursor());
    if (!now.equals(typed)) {
      typed = now;
      selected = 0;
      dismissed = false;
      seen = false;
    }
    return dismissed
        ? List.of()
        : completers.stream().flatMap(completer -> completer.complete(now).stream()).toList();
  }
}
