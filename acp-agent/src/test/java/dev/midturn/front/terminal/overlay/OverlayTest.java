package dev.midturn.front.terminal.overlay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.front.terminal.screen.Key;
import dev.midturn.front.terminal.screen.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import org.junit.jupiter.api.Test;

class OverlayTest {
  private final List<String> chosen = new ArrayList<>();
  private final Picker<String> picker =
      new Picker<String>("Pick")
          .show(items("Fix the build", "Add a test", "Fix a TEST"))
          .on(Key.Action.ENTER, "enter go", chosen::add);

  private static List<Picker.Item<String>> items(String... labels) {
    return Stream.of(labels).map(label -> new Picker.Item<>(label, label, "")).toList();
  }

  private static List<String> text(List<AttributedString> rows) {
    return rows.stream().map(row -> row.toString().strip()).toList();
  }

  @Test
  void everyWordNarrowsTheListAndEnterGivesTheSelectedValue() {
    picker.press(Key.text("test fi"));
    assertThat(text(picker.frame(60, 10).rows()))
        .containsExactly("Pick › test fi", "▸ Fix a TEST", "enter go · esc close · type to search");

    picker.press(Key.of(Key.Action.CUT_WORD));
    picker.press(Key.of(Key.Action.ENTER));

    assertThat(chosen).containsExactly("Add a test");
    assertThat(picker.isDone()).isTrue();
  }

  @Test
  void withNoMatchNoKeyChoosesAnything() {
    picker.press(Key.text("zzz"));
    Stream.of(Key.Action.UP, Key.Action.DOWN, Key.Action.PAGE_DOWN, Key.Action.ENTER)
        .map(Key::of)
        .forEach(picker::press);

    assertThat(text(picker.frame(60, 10).rows())).contains("No match");
    assertThat(chosen).isEmpty();
    assertThat(picker.isDone()).isFalse();
  }

  @Test
  void theSelectionStaysWithItsValueWhenTheListChanges() {
    picker.press(Key.of(Key.Action.UP));

    assertThat(picker.show(items("new", "Fix a TEST")).selection()).contains("Fix a TEST");
  }

  @Test
  void itFitsAnyScreen() {
    picker.note("A note that is longer than a narrow screen").press(Key.of(Key.Action.UP));
    for (int height = 1; height < 6; height++) {
      assertThat(picker.frame(8, height).rows())
          .hasSizeLessThanOrEqualTo(height)
          .allMatch(row -> row.columnLength() <= 9);
    }
  }

  @Test
  void thePagerScrollsWithinItsPageAndTurnsToTheOthers() {
    List<Pager.Page> pages =
        Stream.of("a", "b")
            .map(
                name ->
                    new Pager.Page(
                        Style.PLAIN.of(name),
                        width ->
                            IntStream.rangeClosed(1, 9)
                                .mapToObj(i -> Style.PLAIN.of(name + i))
                                .toList()))
            .toList();
    Pager pager = new Pager(pages, 1, "calls");

    pager.press(Key.text("G"));
    assertThat(text(pager.rows(70, 4, ""))).startsWith("2/2 b", "b8", "b9");
    pager.press(Key.of(Key.Action.LEFT));
    pager.press(Key.text(" j"));
    assertThat(text(pager.rows(70, 4, ""))).startsWith("1/2 a", "a4", "a5");
    pager.press(Key.text("q"));
    assertThat(pager.isDone()).isTrue();
  }
}
