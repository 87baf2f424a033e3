package dev.midturn.tool.prompt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Skill;
import dev.midturn.port.Tool;
import dev.midturn.port.Workspace;
import dev.midturn.tool.ToolFixture;
import dev.midturn.tool.file.Places;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PromptTest extends ToolFixture {
  @Test
  void theUsersInstructionsComeFirstAndClaudeMdStandsInForAgentsMd() throws IOException {
    write("../home/AGENTS.md", "My own");
    write(".git/HEAD", "ref: refs/heads/main\n");
    write("CLAUDE.md", "Fallback");
    write("web/CLAUDE.md", "Passed over");
    workspace = Workspace.at(write("web/AGENTS.md", "Nearest").getParent());

    assertThat(equip().systemPrompt())
        .containsSubsequence("My own", "Fallback", "Nearest")
        .doesNotContain("Passed over");
  }

  @Test
  void aChangeOfBranchOrPolicyIsNewsAndLeavesThePromptAsItWas() throws IOException {
    write(".git/HEAD", "ref: refs/heads/main\n");
    String prompt = equip().systemPrompt();
    assertThat(prompt)
        .contains(
            "Git: branch main\n", "Each edit and command asks", System.getProperty("os.name"));
    assertThat(toolbox.news()).isEmpty();

    write(".git/HEAD", "ref: refs/heads/fix\n");
    write(".git/MERGE_HEAD", "");
    toolbox.usePolicy(ApprovalPolicy.NONE);

    assertThat(equip().systemPrompt()).isEqualTo(prompt);
    List<String> news = toolbox.news();
    assertThat(news)
        .singleElement()
        .asString()
        .contains("branch fix, in the middle of a merge", "All else is denied")
        .doesNotContain("Date");
    assertThat(toolbox.news()).isEmpty();
    toolbox.forgetSeen();
    assertThat(toolbox.news()).isEqualTo(news);
  }

  @Test
  void aNewDayIsNews() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2030-02-28T23:59:59Z"));
    Circumstances circumstances =
        new Circumstances(Places.of(root, List.of()), () -> "sh", () -> "all", now::get);
    assertThat(circumstances.forPrompt()).contains("2030-02-28");

    now.set(now.get().plusSeconds(1));

    assertThat(circumstances.news())
        .hasValue("These lines of the system prompt have changed:\nDate (UTC): 2030-03-01");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "---\nname: ship\ndescription: Use when: it is done\n---\n",
        "\ufeff---\r\ndescription: \"Use when: it is done\"\r\nname: ship\r\n---\r\n",
        "\n--- \ndescription: >-\n  Use when:\n  it is done\nlicense: MIT\n---\n",
        "---\rdescription:\u00a0Use when: it is done\r---\r",
        "---\nDescription:\t'Use when:\n  it is done'\n---\n"
      })
  void aSkillCostsOnlyItsDescription(String frontMatter) throws IOException {
    Path file = write(".agents/skills/ship/SKILL.md", frontMatter + "The steps").toRealPath();

    assertThat(equip().systemPrompt())
        .contains("- ship (" + file + "): Use when: it is done\n")
        .doesNotContain("The steps");
    assertThat(toolbox.skills())
        .last()
        .satisfies(skill -> assertThat(skill.instructions()).endsWith("The steps"));
  }

  @Test
  void theUsersSkillsAreFreeToReadButNotToChangeAndAProjectsGoBeforeThem() throws Exception {
    write("../user/.agents/skills/ship/SKILL.md", "---\ndescription: The user's\n---");
    write(".agents/skills/ship/SKILL.md", "---\ndescription: The project's\n---");
    write("../user/.agents/skills/review/SKILL.md", "---\ndescription: Reviews\n---");
    write("../user/.agents/skills/review/list.md", "Checks");

    assertThat(equip().systemPrompt())
        .contains("The project's", "Reviews")
        .doesNotContain("The user's");
    assertThat(prepare("read_file", "path", "~/.agents/skills/review/list.md").traits()).isEmpty();
    assertThatThrownBy(() -> edit("~/.agents/skills/review/list.md", "Checks", "x"))
        .hasMessageContaining("outside the workspace");
  }

  @Test
  void aSkillThatIsBrokenOrLeadsOutOfTheProjectIsLeftOutWithANotice() throws Exception {
    write(".agents/skills/bare/SKILL.md", "");
    Path elsewhere = write("../elsewhere/SKILL.md", "---\ndescription: Far\n---");
    Files.createSymbolicLink(root.resolve(".agents/skills/far"), elsewhere.getParent());

    assertThat(equip().systemPrompt()).doesNotContain("Skills");
    assertThat(notices).hasSize(2);
    assertThat(prepare("read_file", "path", elsewhere.toString()).has(Tool.Trait.READS_OUTSIDE))
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "disable-model-invocation: true",
        "disable_model_invocation: 'True' # careful",
        "name: codex"
      })
  void aSkillThatOnlyTheUserMayStartIsACommandAndIsNotOffered(String field) throws IOException {
    write(
        ".agents/skills/deploy/SKILL.md",
        "---\ndescription: Deploys\n" + field + "\n---\nTo $ARGUMENTS");
    if (field.contains("codex")) {
      write(
          ".agents/skills/deploy/agents/openai.yaml",
          "policy:\n  allow_implicit_invocation: false\n");
    }
    assertThat(equip().systemPrompt()).doesNotContainIgnoringCase("deploy");
    assertThat(toolbox.skills().get(0).instructions())
        .contains("$ARGUMENTS stands for what the user wrote after /deploy");
  }

  @Test
  void claudesSkillsAreFoundAndMayLackADescriptionOrACommand() throws IOException {
    write(".claude/skills/lint/SKILL.md", "# Lints the code\nRun it.");
    write(
        "../user/.claude/skills/lore/SKILL.md",
        "---\ndescription: Lore\nuser-invocable: false\n---\n");
    assertThat(equip().systemPrompt()).contains("): Lints the code\n", "): Lore\n");
    assertThat(toolbox.skills()).map(Skill::name).containsExactly("init", "lint");
  }

  @Test
  void aSkillOfTheUsersReplacesTheBuiltInInit() throws IOException {
    equip();
    assertThat(toolbox.skills().get(0).instructions()).contains("Draft AGENTS.md");
    write(".agents/skills/init/SKILL.md", "Mine");
    assertThat(toolbox.skills())
        .singleElement()
        .matches(skill -> skill.instructions().endsWith("Mine"));
  }

  @Test
  void aLongSkillIsNoCauseForANotice() throws IOException {
    write(".claude/skills/long/SKILL.md", "---\ndescription: Long\n---\n" + "x".repeat(40_000));
    assertThat(equip().systemPrompt()).contains("): Long\n");
    assertThat(notices).isEmpty();
  }
}
