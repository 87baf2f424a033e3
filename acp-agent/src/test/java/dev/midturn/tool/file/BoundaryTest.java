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
import org.junit.jupiter.params.provider.CsvSource;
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
        "file://ABSOLUTE/secret",
        "~/secret",
        "a\0b",
        ""
      })
  void noChangeLeavesTheWorkspace(String typed) throws IOException {
    Path secret = Files.writeString(outside.resolve("secret"), "old");
    Files.createSymbolicLink(root.resolve("file-link"), secret);
    Files.createSymbolicLink(root.resolve("folder-link"), outside);
    Files.createSymbolicLink(root.resolve("dangling"), outside.resolve("absent"));
    Files.createSymbolicLink(root.resolve("loop"), root.resolve("loop"));
    String path = typed.replace("ABSOLUTE", outside.toString());
    for (String tool : List.of("write_file", "edit_file")) {
      assertThatThrownBy(
              () ->
                  prepare(
                      tool, "path", path, "content", "new", "old_text", "old", "new_text", "new"))
          .isInstanceOf(ToolException.class)
          .hasMessageMatching(".*(outside the workspace|broken link|valid path|is empty).*");
    }
    try {
      assertThat(prepare("read_file", "path", path).has(Tool.Trait.READS_OUTSIDE)).isTrue();
    } catch (ToolException refused) {
      assertThat(refused).hasMessageMatching(".*(broken link|valid path|is empty).*");
    }
  }

  @Test
  void linksAndAbsolutePathsThatStayInsideWork() throws Exception {
    Path target = write("sub/a", "old");
    Files.createSymbolicLink(root.resolve("link"), Path.of("sub/a"));
    Path alias = Files.createSymbolicLink(outside.resolve("alias"), root);
    workspace = Workspace.at(alias);
    read("link");
    Tool.Action action = prepare("write_file", "path", "sub/../link", "content", "new");
    action.run(context);
    assertThat(action.preview().locations().get(0).path())
        .isEqualTo(alias.resolve("sub/a").toString());
    assertThat(root.resolve("link")).isSymbolicLink();
    assertThat(read(target.toString())).isEqualTo("new");
  }

  @Test
  void aFolderSwappedForALinkAfterApprovalIsNotWrittenThrough() throws Exception {
    Tool.Action action = prepare("write_file", "path", "sub/new", "content", "x");
    Files.createSymbolicLink(root.resolve("sub"), outside);
    assertThatThrownBy(() -> action.run(context)).hasMessageContaining("outside the workspace");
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
    assertThat(run("search", "pattern", "secret"))
        .contains("midturn's own: own/config")
        .doesNotContain("api-key");
  }

  @Test
  void anEditCannotPlantAGitHook() {
    assertThatThrownBy(() -> run("write_file", "path", "sub/.git/hooks/pre-commit", "content", "x"))
        .hasMessageContaining("git's own");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "file://ROOT/my%20docs/a+b.md",
        "file://localhostROOT/my docs/a+b.md",
        "file:ROOT/my%20docs/a%2Bb.md#L1:2"
      })
  void everyToolTakesAFileUri(String typed) throws Exception {
    String uri = typed.replace("ROOT", root.toString().replace(" ", "%20"));
    Path file = write("my docs/a+b.md", "old");

    assertThat(read(uri)).isEqualTo("old");
    run("write_file", "path", uri, "content", "new");
    edit(uri, "new", "newer");

    assertThat(file).hasContent("newer");
    assertThat(run("list_files", "pattern", uri)).isEqualTo("my docs/a+b.md");
    assertThat(run("search", "pattern", "new", "glob", uri)).isEqualTo("my docs/a+b.md:1:newer");
  }

  @ParameterizedTest
  @ValueSource(strings = {"https://a.example/b", "file://elsewhere/b"})
  void anotherUrlIsNotMistakenForAPath(String url) {
    for (String tool : List.of("read_file", "write_file", "list_files")) {
      assertThatThrownBy(() -> run(tool, "path", url, "pattern", url, "content", ""))
          .hasMessageContaining("is a URL");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "re\u0301sume\u0301.md, résumé.md",
    "résumé.md, re\u0301sume\u0301.md",
    "Log 9.41\u202fAM.txt, Log 9.41 AM.txt",
    "Ada’s\u00a0notes/a, Ada's notes/a"
  })
  void failingAnExactMatchTheOneNameThatLooksTheSameIsUsed(String stored, String typed)
      throws Exception {
    Path file = write(stored, "old");

    assertThat(read(typed)).isEqualTo("old");
    run("write_file", "path", typed, "content", "new");

    assertThat(file).hasContent("new");
    assertThat(run("list_files")).isEqualTo(stored);
    assertThat(run("search", "pattern", "new", "glob", typed)).isEqualTo(stored + ":1:new");
  }

  @Test
  void anExactNameWinsAndTwoLookAlikesAreNotGuessedBetween() throws Exception {
    write("a\u202fb", "narrow");
    write("a\u00a0b", "no-break");

    assertThat(read("a\u00a0b")).isEqualTo("no-break");
    assertThatThrownBy(() -> read("a b")).hasMessageContaining("2 names look like it");
  }
}
