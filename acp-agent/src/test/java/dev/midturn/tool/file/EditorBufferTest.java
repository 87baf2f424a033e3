package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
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
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EditorBufferTest extends ToolFixture {
  /** A file's times are only as fine as the kernel's timer. */
  private static final String PAST_A_CLOCK_TICK = "sleep 0.02; ";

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
    assertThat(read("a")).isEqualTo("unsaved\ntext\n");
    run("edit_file", "path", "a", "old_text", "text", "new_text", "1\n2");
    assertThat(buffers).containsEntry(file, "unsaved\n1\n2\n");
    assertThat(Files.readString(file)).isEqualTo("saved\r\n");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void lineEndsThatTheEditorHidAreNotLostOnDisk(boolean editorWrites) throws Exception {
    Path file = write("a", "\ufeffa\r\nb\r\n");
    buffers.put(file, "a\nb\n");
    useEditor(editorWrites ? EditorBufferTest::saveVerbatim : null);
    run("edit_file", "path", "a", "old_text", "b", "new_text", "c");
    assertThat(Files.readString(file)).isEqualTo("\ufeffa\r\nc\r\n");
  }

  @Test
  void typingDuringApprovalStopsTheWriteButSavingDoesNot() throws Exception {
    Path file = write("a", "saved");
    buffers.put(file, "one");
    useEditor(this::intoBuffer);
    read("a");
    Tool.Action action = prepare("write_file", "path", "a", "content", "model's");
    buffers.put(file, "two");
    assertThatThrownBy(() -> action.run(context))
        .hasMessageContaining("changed while this call waited");
    buffers.put(file, "one");
    write("a", "one");
    action.run(context);
    assertThat(buffers).containsEntry(file, "model's");
  }

  @Test
  void theDiskServesWhatTheEditorCannotReadButARefusedWriteIsFinal() throws Exception {
    Path file = write("a", "disk");
    useEditor((path, text) -> CompletableFuture.failedFuture(new IOException("read-only")));
    assertThat(read("a")).isEqualTo("disk");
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

  @Test
  void whatTheUserTypesAfterAReadIsNotOverwritten() throws Exception {
    Path file = openInEditor("one\n");
    read("a");
    buffers.put(file, "one\ntyping");

    assertThatThrownBy(() -> run("write_file", "path", "a", "content", "1\n"))
        .hasMessageContaining("changed since you read it");
    edit("a", "one", "1");
    assertThat(buffers).containsEntry(file, "1\ntyping");
  }

  @Test
  void aCommandsChangeIsKeptWhileTheBufferLags() throws Exception {
    Path file = openInEditor("one\n");
    read("a");
    shell("echo two >> a");

    assertThat(read("a")).isEqualTo("one\ntwo\n");
    edit("a", "one", "1");
    assertThat(buffers).containsEntry(file, "1\ntwo\n");
  }

  @ParameterizedTest
  @CsvSource({"true, unsaved", "false, unsaved", "false, ''"})
  void whenBothMayHaveChangesNothingIsWrittenUntilTheyAgree(boolean readFirst, String typed)
      throws Exception {
    Path file = openInEditor("one\n");
    buffers.put(file, "one\n" + typed);
    if (readFirst) {
      read("a");
    }
    shell(PAST_A_CLOCK_TICK + "echo two >> a");

    assertThat(read("a")).startsWith("one\n" + typed).contains("Only the disk has:\ntwo\n");
    assertThatThrownBy(() -> edit("a", "one", "1")).hasMessageContaining("save or reload");
    assertThatThrownBy(() -> run("write_file", "path", "a", "content", "1"))
        .hasMessageContaining("save or reload");

    buffers.put(file, "one\ntwo\n");
    edit("a", "one", "1");
    assertThat(buffers).containsEntry(file, "1\ntwo\n");
  }

  @Test
  void aUserWhoSavedAndTypedOnBetweenTurnsCostsOnlyARead() throws Exception {
    Path file = openInEditor("one\n");
    read("a");
    write("a", "one\nsaved\n");
    buffers.put(file, "one\nsaved\ntyped");
    equip();

    assertThatThrownBy(() -> edit("a", "one", "1")).hasMessageContaining("Read it again");
    read("a");
    edit("a", "one", "1");
    assertThat(buffers).containsEntry(file, "1\nsaved\ntyped");
  }

  @Test
  void aBufferThatLagsBehindOurOwnWriteDoesNotRevertIt() throws Exception {
    Path file = write("a", "saved");
    buffers.put(file, "one two");
    useEditor(null);

    edit("a", "one", "1");
    edit("a", "two", "2");

    assertThat(file).hasContent("1 2");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void utf16AndMixedLineEndsSurviveAnEditorThatSavesPlainUtf8(boolean editorDecodes)
      throws Exception {
    byte[] stored = "\ufeffa\r\nb\nc\n".getBytes(UTF_16LE);
    Path file = Files.write(root.resolve("a"), stored);
    buffers.put(file, editorDecodes ? "a\nb\nc\n" : new String(stored, UTF_8));
    useEditor(EditorBufferTest::saveVerbatim);

    edit("a", "c", "C");

    assertThat(file).hasBinaryContent("\ufeffa\r\nb\nC\n".getBytes(UTF_16LE));
  }

  private Path openInEditor(String text) throws IOException {
    Path file = write("a", text);
    buffers.put(file, text);
    useEditor(this::intoBuffer);
    return file;
  }

  private static CompletableFuture<?> saveVerbatim(Path file, String text) {
    try {
      return completedFuture(Files.writeString(file, text));
    } catch (IOException e) {
      return CompletableFuture.failedFuture(e);
    }
  }
}
