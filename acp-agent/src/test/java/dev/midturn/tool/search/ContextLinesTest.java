package dev.midturn.tool.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.tool.ToolFixture;
import org.junit.jupiter.api.Test;

class ContextLinesTest extends ToolFixture {
  @Test
  void eachLineNearAMatchIsShownOnce() throws Exception {
    write("a", "\ufeffone\r\nhit\r\nhit\r\n\r\nfive\r\nsix\r\nhit");

    assertThat(run("search", "pattern", "hit", "context", 1))
        .isEqualTo("a-1-one\na:2:hit\na:3:hit\na-4-\na-6-six\na:7:hit");
  }

  @Test
  void contextReachesAcrossBlocksAndIsBounded() throws Exception {
    write("a", "before\n" + "x".repeat(600_000) + "\nhit\nafter\n");
    write("b", "many\n".repeat(100_000));

    assertThat(run("search", "pattern", "hit", "context", 2))
        .startsWith("a-1-before\na-2-xxx")
        .endsWith("x…\na:3:hit\na-4-after")
        .hasSizeLessThan(500);
    assertThat(run("search", "pattern", "many", "context", 20))
        .hasSizeLessThan(31_000)
        .contains("There are more matches");
  }
}
