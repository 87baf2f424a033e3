package dev.midturn.front.terminal.markdown;

import static java.util.stream.Collectors.joining;

import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.node.Node;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;
import org.jspecify.annotations.Nullable;

/** Sets a table in columns, or row by row as labelled values where columns would be too narrow. */
final class TableLayout {
  private static final String GUTTER = " │ ";
  private static final int MIN_COLUMN = 8;

  private record Cell(AttributedString text, TableCell.@Nullable Alignment alignment) {}

  /** The heading first. All have the same number of cells. */
  private final List<List<Cell>> records = new ArrayList<>();

  TableLayout(TableBlock table, Style style) {
    for (Node section : LeafBlock.children(table)) {
      for (Node row : LeafBlock.children(section)) {
        AttributedStyle look = records.isEmpty() ? style.look().bold() : style.look();
        records.add(
            LeafBlock.children(row).stream()
                .map(cell -> new Cell(InlineText.of(cell, look), ((TableCell) cell).getAlignment()))
                .toList());
      }
    }
  }

  List<AttributedString> rows(int width) {
    int[] columns = new int[records.get(0).size()];
    for (List<Cell> cells : records) {
      Arrays.setAll(columns, i -> Math.max(columns[i], cells.get(i).text().columnLength()));
    }
    int room = width - GUTTER.length() * (columns.length - 1);
    int limit = room;
    while (limit >= MIN_COLUMN && IntStream.of(narrowed(columns, limit)).sum() > room) {
      limit--;
    }
    return limit < MIN_COLUMN && records.size() > 1
        ? labelled(width)
        : inColumns(narrowed(columns, Math.max(limit, MIN_COLUMN)));
  }

  private static int[] narrowed(int[] columns, int limit) {
    return IntStream.of(columns).map(column -> Math.max(1, Math.min(column, limit))).toArray();
  }

  private List<AttributedString> inColumns(int[] columns) {
    AttributedString rule =
        Style.FAINT.of(IntStream.of(columns).mapToObj("─"::repeat).collect(joining("─┼─")));
    List<List<AttributedString>> set = records.stream().map(cells -> set(cells, columns)).toList();
    boolean wraps = set.stream().anyMatch(rows -> rows.size() > 1);
    List<AttributedString> rows = new ArrayList<>();
    for (int i = 0; i < set.size(); i++) {
      if (i == 1 || (i > 1 && wraps)) {
        rows.add(rule);
      }
      rows.addAll(set.get(i));
    }
    return rows;
  }

  private static List<AttributedString> set(List<Cell> cells, int[] columns) {
    List<List<AttributedString>> wrapped =
        IntStream.range(0, columns.length)
            .mapToObj(i -> Rows.wrap(cells.get(i).text(), columns[i]))
            .toList();
    int height = wrapped.stream().mapToInt(List::size).max().orElse(0);
    List<AttributedString> rows = new ArrayList<>();
    for (int line = 0; line < height; line++) {
      List<AttributedString> parts = new ArrayList<>();
      for (int i = 0; i < columns.length; i++) {
        List<AttributedString> cell = wrapped.get(i);
        AttributedString text = line < cell.size() ? cell.get(line) : AttributedString.EMPTY;
        parts.add(padded(text, cells.get(i).alignment(), columns[i]));
      }
      rows.add(AttributedString.join(Style.FAINT.of(GUTTER), parts));
    }
    return rows;
  }

  private static AttributedString padded(
      AttributedString row, TableCell.@Nullable Alignment alignment, int width) {
    // A wrapped row keeps the space at which it was broken.
    AttributedString text = row.subSequence(0, row.toString().stripTrailing().length());
    int spare = width - text.columnLength();
    int left =
        alignment == TableCell.Alignment.RIGHT
            ? spare
            : alignment == TableCell.Alignment.CENTER ? spare / 2 : 0;
    return Rows.join(Rows.spaces(left), text, Rows.spaces(spare - left));
  }

  private List<AttributedString> labelled(int width) {
    List<AttributedString> rows = new ArrayList<>();
    for (List<Cell> cells : records.subList(1, records.size())) {
      if (!rows.isEmpty()) {
        rows.add(AttributedString.EMPTY);
      }
      for (int i = 0; i < cells.size(); i++) {
        AttributedString label = records.get(0).get(i).text();
        rows.addAll(Rows.wrap(Rows.join(label, Style.FAINT.of(": "), cells.get(i).text()), width));
      }
    }
    return rows;
  }
}
