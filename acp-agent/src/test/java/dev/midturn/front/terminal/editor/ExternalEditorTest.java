package dev.midturn.front.terminal.editor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExternalEditorTest {
  private static String edit(String command, String draft) throws IOException {
    return new ExternalEditor(Map.of("VISUAL", command, "EDITOR", "false")).edit(draft);
  }

  @Test
  void aFileAsWindowsSavesItReadsLikeAnyOther() throws IOException {
    assertThat(edit("printf '\\357\\273\\277a\\r\\nb\\r\\n' >", "draft")).isEqualTo("a\nb");
  }

  @Test
  void theCopyGoesWithWhateverTheEditorLeftBesideIt() throws IOException {
    String copy = edit("f() { cp \"$1\" \"$1~\"; echo \"$1\" > \"$1\"; }; f", "draft");

    assertThat(Path.of(copy).getParent()).doesNotExist();
  }

  @Test
  void anEditorThatFailsGivesNoText() {
    assertThatThrownBy(() -> edit("false", "draft")).hasMessage("`false` ended with status 1.");
    assertThatThrownBy(() -> edit("no-such-editor 2>&-", "draft"))
        .hasMessageContaining("was not found");
  }
}
