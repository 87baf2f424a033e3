package dev.midturn.tool.web;

import dev.midturn.port.Markdown;
import java.util.Set;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeFilter;
import org.jsoup.select.NodeTraversor;

/** Writes a page as text, with Markdown's marks for headings, lists, code and links. */
final class PageText implements NodeFilter {
  private static final Set<String> UNREAD =
      Set.of("script", "style", "noscript", "template", "svg", "nav", "iframe", "select");
  private static final Set<String> UNREAD_ROLES = Set.of("navigation", "search", "menu");
  private static final Set<String> PARAGRAPHS =
      Set.of("p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "blockquote", "pre");
  private static final int MAX_LIST_DEPTH = 8;

  private final StringBuilder text = new StringBuilder();
  private final int maxChars;
  private int listDepth;

  /** Where the text of a list item or a cell starts. A block in there needs no line of its own. */
  private int itemStart;

  /** Where the text of the link that is open starts; 0 outside one. */
  private int linkStart;

  private PageText(int maxChars) {
    this.maxChars = maxChars;
  }

  /** Stops once the text is longer than {@code maxChars}, which whole addresses can make it. */
  static String of(Document page, int maxChars) {
    PageText writer = new PageText(maxChars);
    if (!page.title().isEmpty()) {
      writer.text.append("Title: ").append(page.title()).append("\n\n");
    }
    NodeTraversor.filter(writer, page.body());
    return writer.text.length() > maxChars
        ? writer.text.toString()
        : writer.text.toString().strip();
  }

  @Override
  public FilterResult head(Node node, int depth) {
    if (text.length() > maxChars) {
      return FilterResult.STOP;
    } else if (node instanceof TextNode words) {
      text.append(isAfterSpace() ? words.text().stripLeading() : words.text());
    } else if (node instanceof Element element) {
      return open(element);
    }
    return FilterResult.CONTINUE;
  }

  @Override
  public FilterResult tail(Node node, int depth) {
    if (node instanceof Element element) {
      switch (element.normalName()) {
        case "ul", "ol" -> listDepth--;
        case "code" -> text.append('`');
        case "a" -> endLink(element);
        default -> {}
      }
      if (!endsCell(element)) {
        separate(element);
      }
    }
    return text.length() > maxChars ? FilterResult.STOP : FilterResult.CONTINUE;
  }

  private FilterResult open(Element element) {
    String name = element.normalName();
    if (UNREAD.contains(name)
        || UNREAD_ROLES.contains(element.attr("role"))
        || element.hasAttr("hidden")) {
      return FilterResult.SKIP_ENTIRELY;
    }
    separate(element);
    switch (name) {
      case "pre" -> {
        startLine(1);
        text.append(Markdown.fenced(element.wholeText())).append("\n\n");
        return FilterResult.SKIP_ENTIRELY;
      }
      case "h1", "h2", "h3", "h4", "h5", "h6" -> startItem("#".repeat(name.charAt(1) - '0') + " ");
      case "ul", "ol" -> listDepth++;
      case "li" ->
          startItem("  ".repeat(Math.max(0, Math.min(listDepth, MAX_LIST_DEPTH) - 1)) + "- ");
      case "td", "th" -> startItem(isAfterSpace() ? "| " : " | ");
      case "br" -> startLine(1);
      case "code" -> text.append('`');
      case "a" -> linkStart = isLink(element) ? text.append('[').length() : 0;
      case "img" -> text.append(element.attr("alt"));
      default -> {}
    }
    return FilterResult.CONTINUE;
  }

  /**
   * A link's words go on one line, unless they hold code. One with no words is an icon, and is left
   * out.
   */
  private void endLink(Element anchor) {
    if (linkStart > 0) {
      String inside = text.substring(linkStart);
      String words = inside.contains("```") ? inside : inside.strip().replaceAll("\\s+", " ");
      text.setLength(linkStart - 1);
      text.append(words.isEmpty() ? "" : "[" + words + "](" + anchor.absUrl("href") + ")");
      text.append(inside.equals(inside.stripTrailing()) || isAfterSpace() ? "" : " ");
      linkStart = 0;
    }
  }

  private void startItem(String mark) {
    itemStart = text.append(mark).length();
  }

  private void separate(Element element) {
    String name = element.normalName();
    boolean endsEmptyItem = name.equals("tr") || name.equals("li");
    if (element.isBlock() && !isCell(element) && (text.length() != itemStart || endsEmptyItem)) {
      startLine(PARAGRAPHS.contains(name) && listDepth == 0 ? 2 : 1);
    }
  }

  /** Makes the text end in at least that many line breaks, unless it is empty. */
  private void startLine(int breaks) {
    while (!text.isEmpty() && text.charAt(text.length() - 1) == ' ') {
      text.setLength(text.length() - 1);
    }
    for (int back = 1; back <= breaks && back <= text.length(); back++) {
      if (text.charAt(text.length() - back) != '\n') {
        text.append('\n');
      }
    }
  }

  private static boolean endsCell(Element element) {
    Element parent = element.parent();
    return element.nextSibling() == null && parent != null && isCell(parent);
  }

  private static boolean isCell(Element element) {
    return element.nameIs("td") || element.nameIs("th");
  }

  private boolean isAfterSpace() {
    return text.isEmpty() || Character.isWhitespace(text.charAt(text.length() - 1));
  }

  /** Only links that lead to another page are worth their address. */
  private static boolean isLink(Element anchor) {
    return !anchor.attr("href").matches("(?is)|#.*|(?!https?:)[a-z]+:.*");
  }
}
