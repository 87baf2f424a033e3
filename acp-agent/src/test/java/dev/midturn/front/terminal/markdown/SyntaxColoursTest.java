package dev.midturn.front.terminal.markdown;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.front.terminal.screen.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jline.utils.AttributedString;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SyntaxColoursTest {
  @Test
  void aCommentKeepsItsColourWhenItsLinesArePrintedOneByOne() {
    List<AttributedString> rows = new ArrayList<>();
    MarkdownStream stream = new MarkdownStream(Style.PLAIN, rows::add);
    for (String line : List.of("```java", "/* first", "return", "*/", "return 1;", "```")) {
      stream.append(line + "\n");
      var unused = stream.unfinished(80);
    }
    stream.pause(80);

    assertThat(rows)
        .filteredOn(row -> row.toString().startsWith("return"))
        .extracting(row -> row.styleAt(0))
        .containsExactly(Style.FAINT.look(), Style.KEYWORD.look());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "java", "js", "ts", "py", "rb", "rs", "go", "kt", "c", "c++", "csharp", "sh", "yml", "toml",
        "json", "xml", "html", "css", "sql", "php"
      })
  void anyTextComesThroughWholeAndInert(String language) {
    Random random = new Random(1);
    String[] pieces = {
      "\"", "'", "`", "/*", "*/", "<", ">", "<!--", "${", "}", "\\", "#", "é", "😀", " ", "\n",
      "if", "1.e", "\033[2J"
    };
    StringBuilder code = new StringBuilder();
    random.ints(2_000, 0, pieces.length).forEach(i -> code.append(pieces[i]));

    assertThat(SyntaxColours.of(language, code.toString(), 0).orElseThrow().rows())
        .extracting(AttributedString::toString)
        .containsExactlyElementsOf(Style.inert(code.toString()).lines().toList());
  }
}
