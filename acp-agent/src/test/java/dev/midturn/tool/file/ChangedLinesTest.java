package dev.midturn.tool.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.tool.ToolFixture;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangedLinesTest extends ToolFixture {
  /** Edits are OLD>NEW, separated by semicolons, and / is a line end. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      c>C|line 3
      b/c/d>b/C/d|line 3
      h>H;f>F;d>D;b>B|lines 2, 4, 6, 8
      g>G;a>a/1/2|lines 2-3, 9
      g>G;b/c/>|lines 2, 5
      h/>|line 7
      c>C/X;X>Y;d>D|lines 3-5
      />/-/|lines 2, 4, 6, 8, 10, 12, 14, 16
      """)
  void eachChangedRangeIsNamedAsTheFileNowNumbersIt(String edits, String lines) throws Exception {
    write("f", "a\r\nb\r\nc\r\nd\r\ne\r\nf\r\ng\r\nh\r\n");
    List<?> list =
        Stream.of(edits.replace('/', '\n').split(";", -1))
            .map(edit -> edit.split(">", -1))
            .map(edit -> Map.of("old_text", edit[0], "new_text", edit[1], "replace_all", true))
            .toList();
    assertThat(run("edit_file", "path", "f", "edits", list))
        .isEqualTo("Changed f at " + lines + " of its new text.");
  }
}
