package dev.midturn.tool.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.port.Toolbox;
import dev.midturn.tool.ToolFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** No tool overwrites a change that the model has not seen. */
class StaleWritesTest extends ToolFixture {
  @Test
  void aFileThatChangedSinceItWasReadMustBeReadAgain() throws Exception {
    Path file = write("a", "one\n");
    read("a");
    write("a", "one\nthe user's\n");

    assertThatThrownBy(() -> replace("a")).hasMessageContaining("changed since you read it");
    assertThat(file).hasContent("one\nthe user's\n");

    read("a");
    replace("a");
    assertThat(file).hasContent("replaced");
  }

  @Test
  void aFileThatWasNeverReadIsNotReplacedUnlessItIsEmpty() throws Exception {
    shell("echo made > a; touch empty");

    assertThatThrownBy(() -> replace("a")).hasMessageContaining("you have not read it");
    replace("empty");
    assertThat(root.resolve("empty")).hasContent("replaced");
  }

  @Test
  void aReadOfOnePartDoesNotStandForTheRest() throws Exception {
    write("a", "1\n2\n");
    read("a");
    Path file = write("a", "1\n2\nthe user's");
    run("read_file", "path", "a", "limit", 2);

    assertThatThrownBy(() -> replace("a")).hasMessageContaining("Read on from line 3");

    run("read_file", "path", "a", "offset", 3);
    replace("a");
    assertThat(file).hasContent("replaced");
  }

  @Test
  void anEditKeepsAnUnseenChangeAndDoesNotCountAsSeeingIt() throws Exception {
    write("a", "one\n");
    read("a");
    shell("echo two >> a");

    edit("a", "one", "1");

    assertThatThrownBy(() -> replace("a")).hasMessageContaining("changed since you read it");
    assertThat(root.resolve("a")).hasContent("1\ntwo\n");
  }

  @Test
  void theModelsOwnChangesNeedNoSecondRead() throws Exception {
    run("write_file", "path", "a", "content", "one");
    edit("a", "one", "1");
    replace("a");

    assertThat(root.resolve("a")).hasContent("replaced");
  }

  @Test
  void aSaveDuringTheWriteItselfWins() throws IOException {
    Path file = write("a", "just saved");

    assertThat(AtomicFile.replace(file, new byte[] {'x'}, new byte[] {'y'})).isFalse();
    assertThat(AtomicFile.replace(file, null, new byte[] {'y'})).isFalse();
    assertThat(file).hasContent("just saved");
    assertThat(root.toFile().list()).containsExactly("a");
  }

  @Test
  void aReadCountsOnlyOnceTheModelHasRespondedToIt() throws Exception {
    Path file = write("a", "one\n");
    prepare("read_file", "path", "a").run(context);

    assertThatThrownBy(() -> replace("a")).hasMessageContaining("before you had seen");
    prepare("edit_file", "path", "a", "old_text", "one", "new_text", "1").run(context);
    toolbox.responded();
    replace("a");
    assertThat(file).hasContent("replaced");
  }

  @Test
  void aReadThatLeftTheContextOrWasAChildsDoesNotCount() throws Exception {
    write("a", "one\n");
    read("a");
    toolbox.forgetSeen();
    try (Toolbox child = toolbox.forChild(true)) {
      List<Tool> tools = child.equip(notice -> {}, abort).tools();
      tools.get(0).prepare("{\"path\":\"a\"}", abort).run(context);
      child.responded();
      assertThat(tools)
          .extracting(tool -> tool.spec().name())
          .startsWith("read_file")
          .doesNotContain("write_file", "edit_file", "run_command");
    }
    toolbox.responded();

    assertThatThrownBy(() -> replace("a")).hasMessageContaining("you have not read it");
  }

  private void replace(String path) throws ToolException {
    run("write_file", "path", path, "content", "replaced");
  }
}
