package dev.midturn.config;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ConfigLineTest {
  @Test
  void aCommentStartsOnlyAfterAnAsciiSpace() {
    assertThat(ConfigLine.parse("model = a\t# b")).isEqualTo(new ConfigLine.Setting("model", "a"));
    assertThat(ConfigLine.parse("model = a\u3000#b"))
        .isEqualTo(new ConfigLine.Setting("model", "a\u3000#b"));
  }

  @Test
  void aCommentMarkInQuotesIsPartOfTheValue() {
    assertThat(ConfigLine.parse("command = serve --channel ' #dev' # it's ours"))
        .isEqualTo(new ConfigLine.Setting("command", "serve --channel ' #dev'"));
  }
}
