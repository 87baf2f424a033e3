package dev.midturn.tool.file;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.AbortSignal;
import dev.midturn.port.Tool;
import dev.midturn.port.Workspace;
import dev.midturn.tool.ToolFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EditorBufferTest extends ToolFixture {
  private final Map<Path, String> buffers = new ConcurrentHashMap<>();

  private void useEditor(Workspace.BufferWriter writer) {
    Workspace.BufferReader reader =
        file ->
            buffers.containsKey(file)
                ? completedFuture(buffers.get(file))
                : CompletableFuture.failedFuture(new IOException("not found"));
    workspace = new Workspace(root, List.of(), reader, writer);
  }

  private CompletableFuture<?> intoBuffer(Path file, String text) {
    buffers.put(file, text);
    return completedFuture("");
  }

  @Test
  void unsavedTextIsReadAndEditedInTheFormThatTheEditorGave() throws Exception {
    Path file = write("a", "saved\r\n");
    buffers.put(file, "unsaved\ntext\n");
    useEditor(this::intoBuffer);
    assertThat(run("read_file", "path", "a")).isEqualTo("unsaved\ntext\n");
    run("edit_file", "path", "a", "old_text", "text", "new_text", "1\n2");
    assertThat(buffers).containsEntry(file, "unsaved\n1\n2\n");
    assertThat(Files.readString(file)).isEqualTo("saved\r\n");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void lineEndsThatTheEditorHidAreNotLostOnDisk(boolean editorWrites) throws Exception {
    Path file = write("a", "\ufeffa\r\nb\r\n");
    buffers.put(file, "a\nb\n");
    Workspace.BufferWriter verbatim =
        (path, text) -> {
          try {
            return completedFuture(Files.writeString(path, text));
          } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
          }
        };
    useEditor(editorWrites ? verbatim : null);
    run("edit_file", "path", "a", "old_text", "b", "new_text", "c");
    assertThat(Files.readString(file)).isEqualTo("\ufeffa\r\nc\r\n");
  }

  @Test
  void typingDuringApprovalStopsTheWriteButSavingDoesNot() throws Exception {
    Path file = write("a", "saved");
    buffers.put(file, "one");
    useEditor(this::intoBuffer);
    Tool.Action action = prepare("write_file", "path", "a", "content", "model's");
    buffers.put(file, "two");
    assertThatThrownBy(() -> action.run(progress::add))
        .hasMessageContaining("changed after the diff");
    buffers.put(file, "one");
    write("a", "one");
    action.run(progress::add);
    assertThat(buffers).containsEntry(file, "model's");
  }

  @Test
  void theDiskServesWhatTheEditorCannotReadButARefusedWriteIsFinal() throws Exception {
    Path file = write("a", "disk");
    useEditor((path, text) -> CompletableFuture.failedFuture(new IOException("read-only")));
    assertThat(run("read_file", "path", "a")).isEqualTo("disk");
    assertThatThrownBy(() -> run("write_file", "path", "a", "content", "x"))
        .hasMessage("The editor did not write a: read-only");
    assertThat(file).hasContent("disk");
  }

  @Test
  void anAbortEndsTheWaitForTheEditor() {
    Workspace.BufferReader silent =
        file -> {
          abort.raise();
          return new CompletableFuture<>();
        };
    workspace = new Workspace(root, List.of(), silent, null);
    assertThatThrownBy(() -> run("read_file", "path", "a")).isInstanceOf(AbortSignal.Aborted.class);
  }
}
