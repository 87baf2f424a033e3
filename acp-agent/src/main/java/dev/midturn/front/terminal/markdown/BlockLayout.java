package dev.midturn.front.terminal.markdown;

import static java.util.stream.Collectors.toCollection;

import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.ThematicBreak;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;
import org.jspecify.annotations.Nullable;

/**
 * Sets blocks in rows of {@code width} columns, behind the marks of their quotes and lists.
 *
 * @param lexerState where the colours stand at the end of the code that has been printed
 */
record BlockLayout(Style style, int width, IntSupplier lexerState) {
  /** The part of a paragraph that fills whole rows, and the text that is left over. */
  record Beginning(List<AttributedString> fullRows, AttributedString rest) {}

  /** {@code carried} is null unless the first block goes on from rows that have been printed. */
  List<AttributedString> rows(List<LeafBlock> blocks, @Nullable AttributedString carried) {
    List<AttributedString> rows = new ArrayList<>();
    for (int i = 0; i < blocks.size(); i++) {
      LeafBlock block = blocks.get(i);
      AttributedString before = i == 0 ? carried : null;
      rows.addAll(framed(block, content(block, before), before != null));
    }
    return rows;
  }

  Beginning beginning(LeafBlock paragraph, @Nullable AttributedString carried) {
    AttributedString text = text(paragraph.node(), carried);
    List<AttributedString> rows = new ArrayList<>();
    int start = 0;
    int room = room(paragraph);
    for (int end = Rows.end(text, 0, room); end < text.length(); end = Rows.end(text, end, room)) {
      rows.add(Rows.row(text, start, end));
      start = end;
    }
    return new Beginning(
        rows.isEmpty() ? rows : framed(paragraph, rows, carried != null),
        text.subSequence(start, text.length()));
  }

  private List<AttributedString> content(LeafBlock block, @Nullable AttributedString carried) {
    Node node = block.node();
    int room = room(block);
    if (node instanceof FencedCodeBlock fenced) {
      List<AttributedString> rows =
          new ArrayList<>(
              colours(fenced, carried)
                  .map(SyntaxColours::rows)
                  .orElseGet(() -> code(fenced.getLiteral())));
      if (style == Style.PLAIN) { // midturn's own notices use a fence only to quote.
        if (carried == null) {
          rows.add(0, Rows.clip(Style.FAINT.of("─── " + fenced.getInfo()), room));
        }
        if (fenced.getClosingFenceLength() != null) {
          rows.add(Style.FAINT.of("───"));
        }
      }
      return rows;
    } else if (node instanceof IndentedCodeBlock indented) {
      return code(indented.getLiteral().indent(4));
    } else if (node instanceof TableBlock table) {
      return new TableLayout(table, style).rows(room);
    } else if (node instanceof ThematicBreak) {
      return List.of(Style.FAINT.of("─".repeat(room)));
    } else if (node instanceof LinkReferenceDefinition) {
      return Rows.wrap(Style.FAINT.of(block.text()), room);
    }
    return Rows.wrap(text(node, carried), room);
  }

  private AttributedString text(Node block, @Nullable AttributedString carried) {
    AttributedStyle look = style.look();
    if (block instanceof Heading heading) {
      look = heading.getLevel() <= 2 ? look.bold().underline() : look.bold();
    }
    AttributedString text = InlineText.of(block, look);
    return carried == null || text.isEmpty()
        ? text
        : Rows.join(carried, text.subSequence(InlineText.CONTINUATION.length(), text.length()));
  }

  /** The terminal wraps a long line, so that it is copied as one. */
  Optional<SyntaxColours> colours(FencedCodeBlock code, @Nullable AttributedString carried) {
    return style == Style.PLAIN
        ? SyntaxColours.of(
            code.getInfo(), code.getLiteral(), carried == null ? 0 : lexerState.getAsInt())
        : Optional.empty();
  }

  private List<AttributedString> code(String literal) {
    Style look = style == Style.THOUGHT ? style : Style.ACCENT;
    return literal.lines().map(look::of).collect(toCollection(ArrayList::new));
  }

  private List<AttributedString> framed(
      LeafBlock block, List<AttributedString> content, boolean goesOn) {
    List<AttributedString> rows = new ArrayList<>();
    String blank = block.blankLineBefore();
    if (!goesOn && !blank.isEmpty()) {
      rows.add(blank.isBlank() ? AttributedString.EMPTY : margin(block, false));
    }
    AttributedString margin = margin(block, !goesOn);
    AttributedString later = margin(block, false);
    for (AttributedString row : content) {
      rows.add(margin.isEmpty() ? row : Rows.join(margin, row));
      margin = later;
    }
    return rows;
  }

  private int room(LeafBlock block) {
    return width - margin(block, false).length();
  }

  /** However deep the nesting, half the width is left for the text. */
  private AttributedString margin(LeafBlock block, boolean withMarkers) {
    AttributedStringBuilder margin = new AttributedStringBuilder();
    for (Node container : block.containers()) {
      if (container instanceof ListItem item) {
        String written = block.marker(item);
        String marker = (written.length() == 1 ? "•" : written) + " ";
        margin.append(
            withMarkers && block.opens(item) ? style.of(marker) : Rows.spaces(marker.length()));
      } else {
        margin.append(Style.FAINT.of("│ "));
      }
    }
    return margin.subSequence(Math.max(0, margin.length() - width / 2), margin.length());
  }
}
