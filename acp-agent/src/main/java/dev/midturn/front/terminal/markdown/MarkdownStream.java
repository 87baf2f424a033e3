package dev.midturn.front.terminal.markdown;

import dev.midturn.front.terminal.screen.Rows;
import dev.midturn.front.terminal.screen.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Paragraph;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/**
 * One message in Markdown, printed while it streams.
 *
 * <p>A printed row cannot be changed, and text that is still to come can change the block that it
 * joins. So each block is printed when the next one begins, and stands in the live part of the
 * screen until then; code and long paragraphs are printed as they grow. What has been printed is
 * cut out of the source, so a frame parses one open block however long the message is, and no word
 * can be printed twice.
 */
public final class MarkdownStream {
  /** A paragraph with more characters or lines than these is printed up to its last few. */
  private static final int LONG_PARAGRAPH = 600;

  private static final int TALL_PARAGRAPH = 6;

  /**
   * This much of a long paragraph is left unprinted, because a closing mark may still restyle it.
   */
  private static final int OPEN_CHARS = 200;

  /** No block stays open past this size, so that a frame stays cheap. */
  private static final int MAX_OPEN_CHARS = 16_000;

  private static final Pattern TABLE_ROW = Pattern.compile("^[ >]*+\\|", Pattern.MULTILINE);

  private final Style style;
  private final Consumer<AttributedString> print;
  private final StringBuilder source = new StringBuilder();

  /**
   * Null unless the first block of the source goes on from printed rows: then its unprinted text.
   */
  private @Nullable AttributedString carried;

  /** Whether a row has been printed since something else was. */
  private boolean begun;

  private boolean heldReturn;

  /** The rows of the open block, and the width that they are for; 0 once more text has come. */
  private List<AttributedString> live = List.of();

  private int liveWidth;
  private int lexerState;

  /** How long the source was at the last frame. A short one settles only when a line ends. */
  private int settledUpTo;

  public MarkdownStream(Style style, Consumer<AttributedString> print) {
    this.style = style;
    this.print = print;
  }

  public void append(String delta) {
    String text = heldReturn ? "\r" + delta : delta;
    heldReturn = text.endsWith("\r"); // It may be half of a CRLF.
    source.append(Style.inert(heldReturn ? text.substring(0, text.length() - 1) : text));
    liveWidth = 0;
  }

  /** Prints what is settled, and returns the rows of the rest. */
  public List<AttributedString> unfinished(int width) {
    if (width != liveWidth) {
      BlockLayout layout = new BlockLayout(style, width, () -> lexerState);
      if (source.length() > OPEN_CHARS || source.indexOf("\n", settledUpTo) >= 0) {
        settle(layout);
      }
      settledUpTo = source.length();
      List<LeafBlock> open = parse(source.length());
      live = new ArrayList<>();
      for (AttributedString row : spaced(layout.rows(open, carried))) {
        // Code is printed unbroken, so that it can be copied, but a live row must fit.
        live.addAll(row.columnLength() > width + 1 ? Rows.wrap(row, width) : List.of(row));
      }
      liveWidth = width;
    }
    return live;
  }

  /** Prints everything, because something else comes next. More may follow after that. */
  public void pause(int width) {
    if (!source.isEmpty()) {
      printAll(new BlockLayout(style, width, () -> lexerState));
    }
    begun = false;
    settledUpTo = 0;
    liveWidth = 0;
  }

  private void printAll(BlockLayout layout) {
    List<LeafBlock> blocks = parse(source.length());
    emit(layout.rows(blocks, carried));
    source.setLength(0);
    LeafBlock last = blocks.isEmpty() ? null : blocks.get(blocks.size() - 1);
    if (last != null
        && last.node() instanceof FencedCodeBlock code
        && code.getClosingFenceLength() == null) {
      source.append(last.context()).append(last.firstLine()).append('\n');
      carryCode(blocks, layout);
    } else {
      carried = null;
    }
  }

  /** The last of the {@code printed} blocks is code that goes on. */
  private void carryCode(List<LeafBlock> printed, BlockLayout layout) {
    if (printed.get(printed.size() - 1).node() instanceof FencedCodeBlock code) {
      lexerState =
          layout
              .colours(code, printed.size() == 1 ? carried : null)
              .map(SyntaxColours::state)
              .orElse(0);
    }
    carried = AttributedString.EMPTY;
  }

  private void settle(BlockLayout layout) {
    List<LeafBlock> blocks = parse(decided());
    if (blocks.size() > 1) {
      LeafBlock open = blocks.get(blocks.size() - 1);
      emit(layout.rows(blocks.subList(0, blocks.size() - 1), carried));
      source.replace(0, open.lineStart(), open.context() + open.blankLineBefore());
      carried = null;
      blocks = parse(decided());
    }
    if (blocks.size() == 1) {
      settlePart(blocks.get(0), layout);
    }
    if (source.length() > MAX_OPEN_CHARS) {
      printAll(layout);
    }
  }

  private void settlePart(LeafBlock open, BlockLayout layout) {
    int whole = source.lastIndexOf("\n") + 1;
    if (open.node() instanceof Paragraph) {
      settleParagraph(open, layout);
    } else if (open.node() instanceof FencedCodeBlock code) {
      int body = open.lineStart() + open.firstLine().length() + 1;
      if (code.getClosingFenceLength() == null && body < whole) {
        List<LeafBlock> lines = parse(whole);
        emit(layout.rows(lines, carried));
        source.delete(body, whole);
        carryCode(lines, layout);
      }
    } else if (open.node() instanceof TableBlock && source.length() > MAX_OPEN_CHARS) {
      int head = source.indexOf("\n", source.indexOf("\n", open.lineStart()) + 1) + 1;
      emit(layout.rows(parse(whole), carried));
      source.delete(head, whole); // It goes on as a new table under the same heading.
    }
  }

  /** Prints the full rows of a long paragraph's beginning, and carries the rest of that over. */
  private void settleParagraph(LeafBlock open, BlockLayout layout) {
    int lastTwoLines = source.lastIndexOf("\n", source.lastIndexOf("\n") - 1) + 1;
    if (source.length() < LONG_PARAGRAPH
        && source.chars().filter(c -> c == '\n').count() < TALL_PARAGRAPH) {
      return;
    }
    List<LeafBlock> blocks =
        open.source().length() == source.length() ? List.of(open) : parse(source.length());
    if (blocks.size() != 1 || !(blocks.get(0).node() instanceof Paragraph)) {
      return; // It has ended, and is printed as soon as the next line has.
    }
    LeafBlock paragraph = blocks.get(0);
    boolean mayHeadTable = TABLE_ROW.matcher(source).region(lastTwoLines, source.length()).find();
    int wanted = mayHeadTable ? lastTwoLines : Math.max(lastTwoLines, source.length() - OPEN_CHARS);
    int cut = paragraph.cutInlinesAt(wanted);
    if (cut > paragraph.start() + 1) {
      BlockLayout.Beginning beginning = layout.beginning(paragraph, carried);
      if (!beginning.fullRows().isEmpty()) {
        emit(beginning.fullRows());
        carried = beginning.rest();
        source.replace(paragraph.start(), cut, InlineText.CONTINUATION);
      }
    }
  }

  /**
   * How much of the source says what blocks it has. A line that has just begun may become anything.
   */
  private int decided() {
    int whole = source.lastIndexOf("\n") + 1;
    return source.length() - whole > OPEN_CHARS && source.charAt(whole) != '|'
        ? source.length()
        : whole;
  }

  private List<LeafBlock> parse(int end) {
    return LeafBlock.parse(source.substring(0, end));
  }

  private void emit(List<AttributedString> rows) {
    spaced(rows).forEach(print);
    begun |= !rows.isEmpty();
  }

  /** With one blank row above the first of a message. */
  private List<AttributedString> spaced(List<AttributedString> rows) {
    return begun || rows.isEmpty() || rows.get(0).isEmpty()
        ? rows
        : Stream.concat(Stream.of(AttributedString.EMPTY), rows.stream()).toList();
  }
}
