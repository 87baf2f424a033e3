package dev.midturn.front.terminal.transcript;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.front.terminal.screen.Style;
import java.util.List;
import org.jline.utils.AttributedString;
import org.junit.jupiter.api.Test;

class DiffViewTest {
  @Test
  void linesHaveTheirNumbersAndOnlyTheChangedWordIsMarked() {
    List<AttributedString> rows =
        DiffView.ofUnified(
                List.of("@@ -8,2 +9,2 @@", " keep", "-int total = 1;", "+int count = 1;"))
            .rows(80)
            .toList();

    assertThat(rows)
        .extracting(AttributedString::toString)
        .containsExactly("   9   keep", "   9 - int total = 1;", "  10 + int count = 1;");
    AttributedString added = rows.get(2);
    assertThat(added.styleAt(added.toString().indexOf("int"))).isEqualTo(Style.GOOD.look());
    assertThat(added.styleAt(added.toString().indexOf("count")))
        .isEqualTo(Style.GOOD.look().inverse());
  }
}
