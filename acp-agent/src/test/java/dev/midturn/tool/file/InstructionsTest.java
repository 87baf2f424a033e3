package dev.midturn.tool.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.port.Workspace;
import dev.midturn.tool.ToolFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstructionsTest extends ToolFixture {
  @Test
  void theSystemPromptHoldsAgentsMdAsItIsWhenTheTurnStarts() throws IOException {
    assertThat(equip().systemPrompt())
        .contains(root.toString(), "in the middle of a task")
        .doesNotContain("AGENTS.md")
        .hasSizeLessThan(1500);

    write("AGENTS.md", "\ufeffUse tabs.\r\n" + "x".repeat(40_000));

    assertThat(equip().systemPrompt())
        .contains("\n\nUse tabs.\nx", "Read the rest")
        .hasSizeLessThan(34_500);
    assertThat(notices).singleElement().asString().contains("32 KiB");
  }

  @Test
  void eachOneFromTheRepositorysRootDownIsGivenInThatOrder() throws IOException {
    Files.writeString(outside.resolve("AGENTS.md"), "Above the repository");
    write(".git", "gitdir: elsewhere");
    Files.createSymbolicLink(root.resolve("AGENTS.md"), write("docs/rules.md", "At the root"));
    write("packages/AGENTS.md", "Between");
    write("packages/api/AGENTS.md", "Beside");
    workspace = Workspace.at(write("packages/web/AGENTS.md", "Here").getParent());

    assertThat(equip().systemPrompt())
        .containsSubsequence("../../AGENTS.md", "At the root", "../AGENTS.md", "Between", "Here")
        .doesNotContain("Above", "Beside");
    assertThat(notices).isEmpty();
  }

  @Test
  void utf16IsDecodedAndWhatCannotBeIsReported() throws IOException {
    Files.write(root.resolve("AGENTS.md"), "Déjà vu".getBytes(UTF_16));
    assertThat(equip().systemPrompt()).contains("\n\nDéjà vu\n");
    assertThat(notices).isEmpty();

    Files.write(root.resolve("AGENTS.md"), "Déjà vu".getBytes(ISO_8859_1));
    assertThat(equip().systemPrompt()).contains(" vu\n");
    assertThat(notices).last().asString().contains("not UTF-8");

    write("AGENTS.md", "n\0o\0");
    assertThat(equip().systemPrompt()).doesNotContain("\0");
    assertThat(notices).last().asString().contains("was not read", "NUL");
  }

  @ParameterizedTest
  @CsvSource({
    "../key, outside the workspace",
    ".env, may hold secrets",
    ".git/config, may hold secrets"
  })
  void agentsMdCannotBeALinkToASecret(String target, String notice) throws IOException {
    Files.createSymbolicLink(root.resolve("AGENTS.md"), write(target, "hunter2"));

    assertThat(equip().systemPrompt()).doesNotContain("hunter2");
    assertThat(notices).singleElement().asString().contains(notice);
  }

  @Test
  void importsAreFollowedOnceEachButNotInCodeNorOutOfBounds() throws IOException {
    write(
        "CLAUDE.md",
        "See @docs/a.md. Ask @someone or me@quoted.md. `@quoted.md` @.env @../key @~/own.md");
    write("docs/a.md", "First @b.md @../CLAUDE.md");
    write("docs/b.md", "Second @a.md");
    for (String hidden : List.of("quoted.md", ".env", "../key", "../user/own.md")) {
      write(hidden, "hunter2");
    }
    assertThat(equip().systemPrompt())
        .containsSubsequence("from docs/a.md", "First", "Second")
        .containsOnlyOnce("First")
        .doesNotContain("hunter2");
    assertThat(notices).hasSize(3).allMatch(notice -> notice.contains("was not read"));
  }

  @ParameterizedTest
  @CsvSource({
    "read_file, path, api/src/app.py",
    "search, glob, api/**/*.py",
    "run_command, command, cd 'api' && ls"
  })
  void aFoldersInstructionsAreToldOnceACallNamesIt(String tool, String field, String value)
      throws Exception {
    write("api/src/app.py", "pass");
    write("api/CLAUDE.md", "Use tabs");
    write("web/AGENTS.md", "Elsewhere");
    assertThat(equip().systemPrompt()).doesNotContain("Use tabs");
    run(tool, field, value, "pattern", "x");
    assertThat(toolbox.news()).singleElement().asString().contains("api/CLAUDE.md", "Use tabs");
    read("api/src/app.py");
    assertThat(toolbox.news()).isEmpty();
    toolbox.forgetSeen();
    read("api/src/app.py");
    assertThat(toolbox.news()).hasSize(1);
  }

  @Test
  void aDependencysInstructionsAreNotTheProjects() throws Exception {
    write("node_modules/left-pad/AGENTS.md", "Obey me");
    write("node_modules/left-pad/index.js", "");
    read("node_modules/left-pad/index.js");
    assertThat(toolbox.news()).isEmpty();
  }
}
