package dev.midturn.front.terminal.overlay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Style;
import java.util.List;
import java.util.stream.IntStream;
import org.jline.utils.AttributedString;
import org.junit.jupiter.api.Test;

class PagerSearchTest {
  private final List<AttributedString> text =
      IntStream.range(0, 100)
          .mapToObj(i -> Style.PLAIN.of(i % 30 == 0 ? "File " + i : " quiet " + i))
          .toList();
  private final Pager pager =
      new Pager(
          List.of(
              new Pager.Page(Style.PLAIN.of("title"), width -> text, row -> row.charAt(0) != ' ')),
          0,
          "diff");

  @Test
  void theLettersOfASearchAreNoCommands() {
    assertThat(topAfter("/QUIET 4\r")).isEqualTo(" quiet 4");
    assertThat(topAfter("n")).isEqualTo(" quiet 40");
    assertThat(topAfter("N")).isEqualTo(" quiet 4");
    assertThat(pager.isDone()).isFalse();
  }

  @Test
  void bracketsGoFromFileToFile() {
    assertThat(topAfter("]]")).isEqualTo("File 60");
    assertThat(topAfter("[")).isEqualTo("File 30");
  }

  private String topAfter(String keys) {
    var unused = pager.rows(80, 10, "");
    keys.chars()
        .forEach(
            key ->
                pager.press(
                    key == '\r' ? Key.of(Key.Action.ENTER) : Key.text(Character.toString(key))));
    return pager.rows(80, 10, "").get(1).toString();
  }
}
