package dev.midturn.tool.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.port.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The files that editors, shells and git run by themselves are checked after each command. */
class SandboxAutoRunTest extends SandboxFixture {
  private static final String SETTINGS = ".vscode/settings.json";

  @Test
  void switchingAndStashingLeaveACleanTreeUnasked() throws Exception {
    write(SETTINGS, "main");
    unconfined(
        INIT
            + " && git add . && git commit -qm 1 && git switch -qc topic && echo topic | tee "
            + SETTINGS
            + " > mise.toml && git add . && git commit -qm 2 && git switch -q main");

    assertThat(confined("git switch -q topic")).isEqualTo(OK);
    assertThat(unconfined("git status -s")).isEqualTo(OK);
    write(SETTINGS, "the user's");
    assertThat(confined("git stash -q")).isEqualTo(OK);
    assertThat(confined("git stash pop -q")).isEqualTo(OK);

    assertThat(root.resolve(SETTINGS)).hasContent("the user's");
    assertThat(questions).isEmpty();
  }

  @Test
  void anyOtherChangeIsPutBackAndKept() throws Exception {
    env.put("PATH", root.resolve(".venv/bin") + ":" + env.get("PATH"));
    write(SETTINGS, "old");
    makeExecutable(write("scripts/check", "old"));
    unconfined(
        INIT
            + " && mkdir -p my-hooks .venv/bin && git config core.hooksPath my-hooks && ln -s ../scripts/check my-hooks/pre-push");
    List<String> added =
        List.of("my-hooks/pre-commit", ".venv/bin/git", "deep/er/.mcp.json", ".zed/tasks.json");

    String result =
        confined(
            "mkdir -p deep/er .zed; echo new | tee scripts/check "
                + SETTINGS
                + " "
                + String.join(" ", added)
                + "; chmod 111 .zed");

    added.forEach(name -> assertThat(root.resolve(name)).doesNotExist());
    assertThat(root.resolve(SETTINGS)).hasContent("old");
    assertThat(root.resolve("scripts/check")).hasContent("old").isExecutable();
    assertThat(questions).singleElement().asString().contains(SETTINGS, "scripts/check");
    assertThat(result).contains("put back", notices.get(0));
    assertThat(Path.of(result.replaceFirst("(?s).*versions are in (.*)\\.]", "$1"), SETTINGS))
        .hasContent("new");
  }

  @Test
  void aCommitThatACommandMadeVouchesForNothing() throws Exception {
    unconfined(INIT + " && git commit -q --allow-empty -m 1");

    confined(
        "git switch -qc evil && echo x > mise.toml && git add . && git commit -qm 2 && git switch -q main");
    assertThat(confined("git switch -q evil")).contains("put back");
    assertThat(root.resolve("mise.toml")).doesNotExist();
  }

  @Test
  void aNewRepositoryMayRunNothing() throws Exception {
    assertThat(confined(INIT + " && git commit -q --allow-empty -m 1 && git clone -q . copy"))
        .isEqualTo(OK);

    assertThat(
            confined(
                "git init -q sub && git -C sub config core.fsmonitor x && echo x > sub/.git/hooks/pre-commit"))
        .contains("sub/.git/config, sub/.git/hooks/pre-commit", "put back");
    assertThat(root.resolve("sub/.git/config")).doesNotExist();
  }

  @Test
  void settingAFoldersTimeBackHidesNothing() throws Exception {
    unconfined("touch -t 202001010000 .");

    assertThat(confined("echo x > mise.toml; touch -t 202001010000 .")).contains("put back");
  }

  @Test
  void aFolderThatBecomesALinkIsNotWrittenThrough() throws Exception {
    write(SETTINGS, "old");
    Path victim = Files.createDirectory(outside.resolve("victim"));

    assertThat(confined("rm -r .vscode && ln -s '" + victim + "' .vscode")).contains("put back");
    assertThat(Files.isSymbolicLink(root.resolve(".vscode"))).isFalse();
    assertThat(victim).isEmptyDirectory();
  }

  @Test
  void aChangeThatTheUserAllowsStays() throws Exception {
    consent = Tool.Consent.ALWAYS;

    assertThat(confined("echo 1 > mise.toml && chmod +x mise.toml")).isEqualTo(OK);
    assertThat(confined("echo 2 >> mise.toml")).isEqualTo(OK);
    assertThat(root.resolve("mise.toml")).hasContent("1\n2").isExecutable();
    assertThat(questions).hasSize(1);
  }

  @Test
  void whileAJobRunsTheUsersEditsStayAndItsNewFilesDoNot() throws Exception {
    write(SETTINGS, "old");
    startJob(1, "echo job > " + SETTINGS + "; echo job > mise.toml; echo up; sleep 60");
    assertThat(root.resolve(SETTINGS)).hasContent("old");
    write(SETTINGS, "the user's");

    confined("true");

    assertThat(root.resolve(SETTINGS)).hasContent("the user's");
    assertThat(root.resolve("mise.toml")).doesNotExist();
  }
}
