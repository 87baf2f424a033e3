package dev.midturn.tool.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.ToolException;
import dev.midturn.tool.ToolFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MultiEditTest extends ToolFixture {
  @Test
  void editsApplyInOrderAndKeepEachLinesEnd() throws Exception {
    Path file = write("a", "\ufeffaa one\r\ntwo aaa\nthree\r\n");

    edits(
        Map.of("old_text", "aa", "new_text", "b\nb", "replace_all", true),
        Map.of("old_text", "b one\ntwo", "new_text", "1\n2"));

    assertThat(Files.readString(file)).isEqualTo("\ufeffb\r\n1\r\n2 b\nba\nthree\r\n");
  }

  @Test
  void ifOneEditFailsNoneIsMade() throws Exception {
    Path file = write("a", "one two two");

    assertThatThrownBy(
            () ->
                edits(
                    Map.of("old_text", "one", "new_text", "1"),
                    Map.of("old_text", "two", "new_text", "2")))
        .hasMessageContainingAll("edit 2 of 2", "more than once", "replace_all");
    assertThat(file).hasContent("one two two");
  }

  @Test
  void whatCannotBeMeantIsRefused() throws Exception {
    write("a", "x".repeat(5000));

    assertThatThrownBy(this::edits).hasMessageContaining("give either edits");
    assertThatThrownBy(() -> edit("a", "1\txx", "y")).hasMessageContaining("line numbers");
    assertThatThrownBy(
            () -> edits(Map.of("old_text", "x", "new_text", "y".repeat(1000), "replace_all", true)))
        .hasMessageContaining("over 4 MiB");
  }

  private void edits(Map<?, ?>... edits) throws ToolException {
    run("edit_file", "path", "a", "edits", List.of(edits));
  }
}
