package dev.midturn.front.terminal.overlay;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Screen;
import dev.midturn.front.terminal.screen.Style;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/**
 * A list to choose from, which typing narrows. It stands in place of the editor.
 *
 * <pre>{@code
 * slot.open(new Picker<String>("Model").show(items).on(ENTER, "enter choose", this::choose));
 * }</pre>
 */
public final class Picker<T> implements Overlay {
  private static final int MAX_ROWS = 8;

  /** The search looks at {@code label} and {@code detail}. */
  public record Item<T>(T value, String label, String detail) {}

  private record Binding<T>(String hint, Consumer<T> action, boolean closes) {}

  private final String title;
  private final Map<Key.Action, Binding<T>> bindings = new LinkedHashMap<>();
  private final StringBuilder query = new StringBuilder();

  /** The items, or null while they are being fetched. */
  private @Nullable List<Item<T>> items;

  private List<Item<T>> matches = List.of();
  private int selected;
  private String note = "";
  private boolean done;

  public Picker(String title) {
    this.title = title;
  }

  /** Has {@code key} close the list and do {@code action} with the selected value. */
  @CanIgnoreReturnValue
  public Picker<T> on(Key.Action key, String hint, Consumer<T> action) {
    bindings.put(key, new Binding<>(hint, action, true));
    return this;
  }

  /** As {@link #on}, but the list stays open. An empty {@code hint} is not shown. */
  @CanIgnoreReturnValue
  public Picker<T> onStaying(Key.Action key, String hint, Consumer<T> action) {
    bindings.put(key, new Binding<>(hint, action, false));
    return this;
  }

  /** Can be called again while it is open; the selection stays with its value. */
  @CanIgnoreReturnValue
  public Picker<T> show(List<Item<T>> all) {
    if (!all.equals(items)) {
      Optional<T> before = selection();
      items = all;
      search();
      before.ifPresent(this::select);
    }
    return this;
  }

  public List<Item<T>> items() {
    return requireNonNullElse(items, List.of());
  }

  @CanIgnoreReturnValue
  public Picker<T> select(T value) {
    selected = Math.max(0, matches.stream().map(Item::value).toList().indexOf(value));
    return this;
  }

  @CanIgnoreReturnValue
  public Picker<T> searchFor(String text) {
    query.append(text.replace('\n', ' '));
    search();
    return this;
  }

  /** A line under the list. */
  @CanIgnoreReturnValue
  public Picker<T> note(String text) {
    note = text;
    return this;
  }

  public Optional<T> selection() {
    return matches.isEmpty() ? Optional.empty() : Optional.of(matches.get(selected).value());
  }

  @Override
  public boolean isDone() {
    return done;
  }

  @Override
  public void press(Key key) {
    Binding<T> binding = bindings.get(key.action());
    if (binding != null) {
      Optional<T> chosen = selection();
      done = binding.closes() && chosen.isPresent();
      chosen.ifPresent(binding.action());
      return;
    }
    switch (key.action()) {
      case ESCAPE -> done = true;
      case UP -> selected = Math.floorMod(selected - 1, Math.max(1, matches.size()));
      case DOWN, TAB, SEARCH_HISTORY -> selected = (selected + 1) % Math.max(1, matches.size());
      case PAGE_UP -> selected = Math.max(0, selected - MAX_ROWS);
      case PAGE_DOWN -> selected = Math.max(0, Math.min(matches.size() - 1, selected + MAX_ROWS));
      case TEXT -> searchFor(key.text());
      case BACKSPACE -> shorten(query.isEmpty() ? 0 : query.offsetByCodePoints(query.length(), -1));
      case CUT_WORD -> shorten(query.toString().stripTrailing().lastIndexOf(' ') + 1);
      case CUT_TO_START -> shorten(0);
      default -> {}
    }
  }

  /** At most {@code height} rows: the search, the matches around the selected one, and the keys. */
  public Screen.Frame frame(int width, int height) {
    AttributedString typed =
        Rows.clip(
            Rows.join(Style.STRONG.of(title + " "), Rows.PROMPT, Style.PLAIN.of(query.toString())),
            width);
    List<AttributedString> below = new ArrayList<>();
    if (!note.isEmpty()) {
      below.addAll(Rows.wrap(Rows.spaces(2), Style.FAINT.of(note), width));
    }
    below.add(Rows.hints(hints(), width));
    int room = Math.max(1, Math.min(MAX_ROWS, height - 1 - below.size()));
    List<AttributedString> rows = new ArrayList<>(List.of(typed));
    if (matches.isEmpty()) {
      rows.add(
          Style.FAINT.of(
              items == null ? "  Loading…" : items.isEmpty() ? "  None yet" : "  No match"));
    }
    rows.addAll(ChoiceRows.of(matches, selected, width, room));
    rows.addAll(below);
    return new Screen.Frame(rows.subList(0, Math.min(rows.size(), height)), 0, typed, true);
  }

  private List<String> hints() {
    List<String> hints = new ArrayList<>();
    bindings.values().forEach(binding -> hints.add(binding.hint()));
    hints.removeIf(String::isEmpty);
    hints.addAll(List.of("esc close", "type to search"));
    if (matches.size() > MAX_ROWS) {
      hints.add((selected + 1) + " of " + matches.size());
    }
    return hints;
  }

  private void shorten(int length) {
    query.setLength(length);
    search();
  }

  /** Keeps the items that have every word of the query, in their own order. */
  private void search() {
    String[] words = query.toString().toLowerCase(Locale.ROOT).split(" ", -1);
    matches = items().stream().filter(item -> hasAll(item, words)).toList();
    selected = 0;
  }

  private static boolean hasAll(Item<?> item, String[] words) {
    String text = (item.label() + " " + item.detail()).toLowerCase(Locale.ROOT);
    return Stream.of(words).allMatch(text::contains);
  }
}
