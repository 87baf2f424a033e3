package dev.midturn.front.terminal.markdown;

import dev.midturn.front.terminal.screen.Style;
import java.util.regex.Pattern;
import org.commonmark.ext.gfm.strikethrough.Strikethrough;
import org.commonmark.node.Code;
import org.commonmark.node.Emphasis;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** The styled text of a paragraph, a heading or a table's cell. */
final class InlineText {
  /**
   * Stands in the source for the printed beginning of a paragraph, so that the rest starts no other
   * block. It is punctuation, after which any emphasis can open.
   */
  static final String CONTINUATION = ",";

  private static final Pattern IN_NAME = Pattern.compile("[\\w/]\\z");

  private final AttributedStringBuilder out = new AttributedStringBuilder();

  private InlineText() {}

  static AttributedString of(Node block, AttributedStyle look) {
    InlineText text = new InlineText();
    text.addChildren(block, look);
    return text.out.toAttributedString();
  }

  private void addChildren(Node parent, AttributedStyle look) {
    for (Node node : LeafBlock.children(parent)) {
      if (node instanceof Text text) {
        add(text.getLiteral(), look);
      } else if (node instanceof Code code) {
        add(code.getLiteral(), look.foreground(AttributedStyle.CYAN));
      } else if (node instanceof HtmlInline tag) {
        add(tag.getLiteral(), look);
      } else if (node instanceof SoftLineBreak || node instanceof HardLineBreak) {
        add(
            "\n",
            look); // A soft line break is kept, because models end a line only where they mean to.
      } else if (node instanceof StrongEmphasis strong) {
        addMarked(strong, strong.getOpeningDelimiter(), look, look.bold());
      } else if (node instanceof Emphasis emphasis) {
        addMarked(emphasis, emphasis.getOpeningDelimiter(), look, look.italic());
      } else if (node instanceof Strikethrough) {
        addChildren(node, look.crossedOut());
      } else if (node instanceof Link link) {
        addLink(link, link.getDestination(), look);
      } else if (node instanceof Image image) {
        addLink(image, image.getDestination(), look);
      }
    }
  }

  /** In {@code __init__.py} and {@code src/*.c, lib/*.c} the marks belong to the names. */
  private void addMarked(Node span, String mark, AttributedStyle plain, AttributedStyle marked) {
    boolean inName =
        mark.equals("__")
            || (span.getPrevious() instanceof Text before
                && IN_NAME.matcher(before.getLiteral()).find());
    add(inName ? mark : "", plain);
    addChildren(span, inName ? plain : marked);
    add(inName ? mark : "", plain);
  }

  /** The address is always shown, so that a link cannot pass for another. */
  private void addLink(Node link, String address, AttributedStyle look) {
    int start = out.length();
    addChildren(link, look.underline());
    if (!address.isEmpty() && !out.subSequence(start, out.length()).toString().equals(address)) {
      add(" (" + address + ")", look.faint());
    }
  }

  /** A numeric entity may have become a control character by now. */
  private void add(String text, AttributedStyle look) {
    out.append(Style.inert(text), look);
  }
}
