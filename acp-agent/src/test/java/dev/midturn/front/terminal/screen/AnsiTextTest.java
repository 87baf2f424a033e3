package dev.midturn.front.terminal.screen;

import static org.assertj.core.api.Assertions.assertThat;

import org.jline.utils.AttributedString;
import org.junit.jupiter.api.Test;

class AnsiTextTest {
  private static final AttributedString ROW =
      Rows.join(Style.PLAIN.of("├─│😀"), Style.USER.of("a"), Style.GOOD.of("b"));

  @Test
  void everyCharacterStaysAsItIs() {
    assertThat(new AnsiText(true).of(ROW)).isEqualTo("├─│😀\033[36;1ma\033[0m\033[32mb\033[0m");
  }

  @Test
  void withoutColourBoldStays() {
    assertThat(new AnsiText(false).of(ROW)).isEqualTo("├─│😀\033[1ma\033[0mb");
  }
}
