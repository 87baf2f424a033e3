package dev.midturn.tool.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.port.Workspace;
import dev.midturn.tool.ToolFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoundaryTest extends ToolFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "../secret",
        "ABSOLUTE/secret",
        "file-link",
        "folder-link/secret",
        "folder-link/new/file",
        "dangling",
        "missing/../../secret",
        "missing/../folder-link/secret",
        "folder-link/../secret",
        "../work space 2/x",
        "loop",
        "a\0b",
        ""
      })
  void noPathLeavesTheWorkspace(String typed) throws IOException {
    Path secret = Files.writeString(outside.resolve("secret"), "old");
    Files.createSymbolicLink(root.resolve("file-link"), secret);
    Files.createSymbolicLink(root.resolve("folder-link"), outside);
    Files.createSymbolicLink(root.resolve("dangling"), outside.resolve("absent"));
    Files.createSymbolicLink(root.resolve("loop"), root.resolve("loop"));
    String path = typed.replace("ABSOLUTE", outside.toString());
    for (String tool : List.of("read_file", "write_file", "edit_file")) {
      assertThatThrownBy(
              () ->
                  prepare(
                      tool, "path", path, "content", "new", "old_text", "old", "new_text", "new"))
          .isInstanceOf(ToolException.class)
          .hasMessageMatching(".*(outside the workspace|broken link|valid path|is empty).*");
    }
  }

  @Test
  void linksAndAbsolutePathsThatStayInsideWork() throws Exception {
    Path target = write("sub/a", "old");
    Files.createSymbolicLink(root.resolve("link"), Path.of("sub/a"));
    Path alias = Files.createSymbolicLink(outside.resolve("alias"), root);
    workspace = Workspace.at(alias);
    Tool.Action action = prepare("write_file", "path", "sub/../link", "content", "new");
    action.run(progress::add);
    assertThat(action.preview().locations().get(0).path())
        .isEqualTo(alias.resolve("sub/a").toString());
    assertThat(root.resolve("link")).isSymbolicLink();
    assertThat(run("read_file", "path", target.toString())).isEqualTo("new");
  }

  @Test
  void aFolderSwappedForALinkAfterApprovalIsNotWrittenThrough() throws Exception {
    Tool.Action action = prepare("write_file", "path", "sub/new", "content", "x");
    Files.createSymbolicLink(root.resolve("sub"), outside);
    assertThatThrownBy(() -> action.run(progress::add))
        .hasMessageContaining("outside the workspace");
    assertThat(outside.resolve("new")).doesNotExist();
  }

  @Test
  void theAgentsOwnFilesAreClosedEvenInsideTheWorkspace() throws Exception {
    env.put("MIDTURN_HOME", root.resolve("own").toString());
    write("own/config", "model = openai/m\napi-key = secret");
    assertThatThrownBy(() -> run("read_file", "path", "own/config"))
        .hasMessageContaining("belongs to midturn");
    assertThatThrownBy(() -> run("write_file", "path", "own/cache/x", "content", ""))
        .hasMessageContaining("belongs to midturn");
    assertThat(run("search", "pattern", "secret")).isEqualTo("No matches.");
  }

  @Test
  void anEditCannotPlantAGitHook() {
    assertThatThrownBy(() -> run("write_file", "path", "sub/.git/hooks/pre-commit", "content", "x"))
        .hasMessageContaining("git's own");
  }

  @Test
  void theSystemPromptHoldsAgentsMdAsItIsWhenTheTurnStarts() throws IOException {
    assertThat(equip().systemPrompt())
        .contains(root.toString(), "in the middle of a task")
        .doesNotContain("AGENTS.md")
        .hasSizeLessThan(1000);
    write("AGENTS.md", "\ufeffUse tabs.\r\n" + "x".repeat(40_000));
    assertThat(equip().systemPrompt()).contains("\n\nUse tabs.\nx").hasSizeLessThan(34_000);
    assertThat(notices).singleElement().asString().contains("32 KiB");
  }

  @Test
  void agentsMdCannotBeALinkToASecret() throws IOException {
    Files.createSymbolicLink(
        root.resolve("AGENTS.md"), Files.writeString(outside.resolve("key"), "hunter2"));
    assertThat(equip().systemPrompt()).doesNotContain("hunter2");
    assertThat(notices).singleElement().asString().contains("outside the workspace");
  }
}
