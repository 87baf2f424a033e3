package dev.midturn.front.terminal.markdown;

import static java.util.stream.Collectors.joining;

import dev.midturn.port.Excerpt;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.ListBlock;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/**
 * A block that holds no others, such as a paragraph, a table or code, and its place in the source.
 *
 * @param containers the quotes and list items around it, the outermost first
 */
record LeafBlock(Node node, List<Node> containers, String source) {
  private static final int MAX_NESTING = 32;

  /** HTML is left out: a model's {@code <tag>} is text, and so are the lines after it. */
  private static final Parser PARSER =
      Parser.builder()
          .enabledBlockTypes(
              new LinkedHashSet<>(
                  List.of(
                      BlockQuote.class,
                      Heading.class,
                      FencedCodeBlock.class,
                      ThematicBreak.class,
                      ListBlock.class,
                      IndentedCodeBlock.class)))
          .extensions(
              List.of(
                  TablesExtension.create(),
                  StrikethroughExtension.builder().requireTwoTildes(true).build()))
          .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
          .maxOpenBlockParsers(MAX_NESTING)
          .maxInlineNesting(MAX_NESTING)
          .build();

  static List<LeafBlock> parse(String source) {
    List<LeafBlock> found = new ArrayList<>();
    collect(PARSER.parse(source), List.of(), source, found);
    return found;
  }

  private static void collect(
      Node parent, List<Node> around, String source, List<LeafBlock> found) {
    for (Node node : children(parent)) {
      if (node instanceof ListBlock) {
        collect(node, around, source, found);
      } else if (node instanceof ListItem || node instanceof BlockQuote) {
        List<Node> inside = Stream.concat(around.stream(), Stream.of(node)).toList();
        if (node.getFirstChild() == null) {
          found.add(new LeafBlock(node, inside, source));
        }
        collect(node, inside, source, found);
      } else if (!node.getSourceSpans().isEmpty() && !isEmptyHeading(node)) {
        found.add(new LeafBlock(node, around, source));
      }
    }
  }

  private static boolean isEmptyHeading(Node node) {
    return node instanceof Heading && node.getFirstChild() == null;
  }

  static List<Node> children(Node parent) {
    List<Node> children = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
      children.add(child);
    }
    return children;
  }

  int start() {
    return start(node);
  }

  int lineStart() {
    return lineStart(node);
  }

  String firstLine() {
    int end = source.indexOf('\n', start());
    return source.substring(lineStart(), end < 0 ? source.length() : end);
  }

  /** The block as it was written. */
  String text() {
    return node.getSourceSpans().stream()
        .map(
            span -> source.substring(span.getInputIndex(), span.getInputIndex() + span.getLength()))
        .collect(joining("\n"));
  }

  /** The line above with its newline, if it holds nothing but the marks of a quote; else empty. */
  String blankLineBefore() {
    int end = lineStart();
    String line = source.substring(end < 2 ? 0 : source.lastIndexOf('\n', end - 2) + 1, end);
    return line.replace('>', ' ').isBlank() ? line : "";
  }

  /** Whether this is the first block of {@code container}, and so stands beside its marker. */
  boolean opens(Node container) {
    Node first = container;
    while (first != null && !first.equals(node)) {
      first = first.getFirstChild();
    }
    return first != null;
  }

  /** A list item's bullet or number, as it was written. */
  String marker(ListItem item) {
    int from = start(item);
    while (source.charAt(from) == ' ') {
      from++;
    }
    int to = from;
    while (Character.isDigit(source.charAt(to))) {
      to++;
    }
    return source.substring(from, to + 1);
  }

  /**
   * Source that opens the list items which began on earlier lines, to stand in for those lines.
   * Each item gets an empty heading, which shows as nothing, and which no later line can join.
   */
  String context() {
    StringBuilder lines = new StringBuilder();
    for (Node container : containers) {
      if (container instanceof ListItem item && lineStart(item) < lineStart()) {
        int content = start(item) + item.getContentIndent();
        int afterMarker = source.indexOf(marker(item), start(item)) + marker(item).length();
        lines
            .append(source, lineStart(item), afterMarker)
            .append(" ".repeat(Math.max(1, content - afterMarker)))
            .append(opens(item) ? "\n" : "#\n");
      }
    }
    return lines.toString();
  }

  /**
   * Drops a paragraph's text from about {@code offset} in the source, and returns from where
   * exactly. It cuts no span of code, emphasis or link, so both sides still read as they did.
   */
  int cutInlinesAt(int offset) {
    for (Node inline = node.getLastChild(); inline != null; inline = node.getLastChild()) {
      if (inline.getSourceSpans().isEmpty() || start(inline) > offset) {
        inline.unlink();
        continue;
      }
      int from = start(inline);
      if (inline instanceof Text text && source.startsWith(text.getLiteral(), from)) {
        text.setLiteral(Excerpt.start(text.getLiteral(), offset - from));
        return from + text.getLiteral().length();
      }
      inline.unlink();
      return from;
    }
    return start();
  }

  private static int start(Node any) {
    return any.getSourceSpans().get(0).getInputIndex();
  }

  private static int lineStart(Node any) {
    return start(any) - any.getSourceSpans().get(0).getColumnIndex();
  }
}
