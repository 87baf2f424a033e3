package dev.midturn.tool.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.tool.ToolFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which calls of the file tools run unasked under the default policy. */
class ReachTest extends ToolFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "../lib/a.txt",
        "OUTSIDE/lib/a.txt",
        "link/a.txt",
        "file://OUTSIDE/lib/a.txt",
        "~/../lib/a.txt"
      })
  void aReadOutsideTheWorkspaceAsksAndThenWorks(String typed) throws Exception {
    Path file = write("../lib/a.txt", "words").toRealPath();
    Files.createSymbolicLink(root.resolve("link"), file.getParent());
    String path = typed.replace("OUTSIDE", outside.toString());

    assertThat(asked("read_file", "path", path)).isEqualTo("1\twords");
    assertThat(asked("list_files", "pattern", path.replace("a.txt", "*.txt")))
        .isEqualTo(file.toString());
    assertThat(asked("search", "pattern", "wor", "glob", path)).isEqualTo(file + ":1:words");
  }

  @Test
  void outsideTooSecretsAreSkippedAndMidturnsOwnFilesRefused() throws Exception {
    write("../home/config", "# hunter2");
    write("../lib/.env", "hunter2");

    assertThat(asked("search", "pattern", "hunter", "glob", outside.toString()))
        .doesNotContain("hunter2")
        .contains("lib/.env", "midturn's own");
    for (String path : List.of("../home/config", "/proc/self/environ")) {
      assertThatThrownBy(() -> read(path)).hasMessageContaining("tools may not use it");
      assertThatThrownBy(() -> run("search", "pattern", ".", "glob", path))
          .hasMessageContaining("may not read");
    }
  }

  @Test
  void anAdditionalRootIsPartOfTheWorkspace() throws Exception {
    Path file = write("../lib/a.txt", "old").toRealPath();
    write("../lib/AGENTS.md", "Rules of the library");
    workspace = workspace.withAdditionalRoots(List.of(file.getParent()));

    assertThat(editRunsUnasked(file.toString())).isTrue();
    edit(file.toString(), "old", "new");
    Tool.Action search = prepare("search", "pattern", "new", "glob", "../lib");
    assertThat(search.traits()).isEmpty();
    assertThat(search.run(context).text()).isEqualTo(file + ":1:new");
    assertThat(equip().systemPrompt())
        .contains("and also " + file.getParent(), "Rules of the library");
  }

  @ParameterizedTest
  @CsvSource({
    "src/a.c, true",
    "package.json, true",
    ".husky/pre-commit, false",
    "web/.vscode/tasks.json, false",
    ".mcp.json, false",
    "tools/hooks/pre-push, false",
    "shared.gitconfig, false",
    "editor/tasks.json, false",
    "bin/git, false"
  })
  void anEditToWhatOtherProgramsRunByThemselvesAsks(String name, boolean unasked) throws Exception {
    env.put("PATH", root.resolve("bin").toString());
    write(name, "old");
    write(
        ".git/config",
        "[core]\n\thooksPath = tools/hooks\n[include]\n\tpath = ../shared.gitconfig\n");
    Files.createSymbolicLink(root.resolve(".zed"), Files.createDirectories(root.resolve("editor")));

    assertThat(editRunsUnasked(name)).isEqualTo(unasked);
  }

  private boolean editRunsUnasked(String path) throws ToolException {
    Tool.Action edit = prepare("edit_file", "path", path, "old_text", "old", "new_text", "new");
    assertThat(ApprovalPolicy.EDITS.allows(Tool.Effect.EDIT, edit)).isTrue();
    return ApprovalPolicy.AUTO.allows(Tool.Effect.EDIT, edit);
  }

  private String asked(String tool, Object... arguments) throws ToolException {
    Tool.Action action = prepare(tool, arguments);
    assertThat(Stream.of(ApprovalPolicy.values()).filter(it -> it.allows(Tool.Effect.READ, action)))
        .containsExactly(ApprovalPolicy.ALL);
    assertThat(action.preview().title()).contains("outside the workspace");
    return action.run(context).text();
  }
}
