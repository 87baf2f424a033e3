package dev.midturn.front.terminal.markdown;

import dev.midturn.front.terminal.screen.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javax.swing.text.Segment;
import org.fife.ui.rsyntaxtextarea.Token;
import org.fife.ui.rsyntaxtextarea.TokenMaker;
import org.fife.ui.rsyntaxtextarea.TokenMakerFactory;
import org.fife.ui.rsyntaxtextarea.TokenTypes;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/**
 * Lines of code, coloured by RSyntaxTextArea's lexers.
 *
 * @param state what the lexer needs to go on, as inside a comment; 0 at the start of a block
 */
record SyntaxColours(List<AttributedString> rows, int state) {
  /** What people write after a fence, where the library has another name for it. */
  private static final Map<String, String> ALIASES =
      Map.ofEntries(
          Map.entry("js", "javascript"),
          Map.entry("jsx", "javascript"),
          Map.entry("mjs", "javascript"),
          Map.entry("ts", "typescript"),
          Map.entry("tsx", "typescript"),
          Map.entry("py", "python"),
          Map.entry("rb", "ruby"),
          Map.entry("rs", "rust"),
          Map.entry("go", "golang"),
          Map.entry("kt", "kotlin"),
          Map.entry("c++", "cpp"),
          Map.entry("csharp", "cs"),
          Map.entry("sh", "unix"),
          Map.entry("bash", "unix"),
          Map.entry("zsh", "unix"),
          Map.entry("shell", "unix"),
          Map.entry("yml", "yaml"),
          Map.entry("toml", "ini"));

  /** Empty if the fence's {@code info} names no language that is known. */
  static Optional<SyntaxColours> of(String info, String code, int startState) {
    String name = info.toLowerCase(Locale.ROOT).replaceFirst("[\\s,:].*", "");
    String type = "text/" + ALIASES.getOrDefault(name, name);
    if (name.isEmpty() || !TokenMakerFactory.getDefaultInstance().keySet().contains(type)) {
      return Optional.empty();
    }
    TokenMaker lexer = TokenMakerFactory.getDefaultInstance().getTokenMaker(type);
    List<AttributedString> rows = new ArrayList<>();
    int state = startState;
    for (String line : code.lines().map(Style::inert).toList()) {
      rows.add(row(line, lexer.getTokenList(segment(line), state, 0)));
      state = lexer.getLastTokenTypeOnLine(segment(line), state);
    }
    return Optional.of(new SyntaxColours(rows, state));
  }

  /**
   * The text comes from the line and not from the tokens, so a lexer's slip can cost only a colour.
   */
  private static AttributedString row(String line, Token first) {
    AttributedStringBuilder row = new AttributedStringBuilder();
    for (Token token = first; token != null && token.isPaintable(); token = token.getNextToken()) {
      int end = Math.min(line.length(), row.length() + token.length());
      row.append(line.substring(row.length(), end), look(token));
    }
    return row.append(line.substring(row.length())).toAttributedString();
  }

  private static AttributedStyle look(Token token) {
    if (token.isComment()) {
      return Style.FAINT.look();
    }
    return switch (token.getType()) {
      case TokenTypes.RESERVED_WORD,
          TokenTypes.RESERVED_WORD_2,
          TokenTypes.MARKUP_TAG_NAME,
          TokenTypes.PREPROCESSOR ->
          Style.KEYWORD.look();
      case TokenTypes.LITERAL_STRING_DOUBLE_QUOTE,
          TokenTypes.LITERAL_CHAR,
          TokenTypes.LITERAL_BACKQUOTE,
          TokenTypes.MARKUP_TAG_ATTRIBUTE_VALUE ->
          Style.GOOD.look();
      case TokenTypes.LITERAL_BOOLEAN,
          TokenTypes.LITERAL_NUMBER_DECIMAL_INT,
          TokenTypes.LITERAL_NUMBER_FLOAT,
          TokenTypes.LITERAL_NUMBER_HEXADECIMAL,
          TokenTypes.ANNOTATION ->
          Style.WARNING.look();
      case TokenTypes.DATA_TYPE,
          TokenTypes.FUNCTION,
          TokenTypes.VARIABLE,
          TokenTypes.MARKUP_TAG_ATTRIBUTE ->
          Style.ACCENT.look();
      default -> Style.PLAIN.look();
    };
  }

  private static Segment segment(String line) {
    return new Segment(line.toCharArray(), 0, line.length());
  }
}
