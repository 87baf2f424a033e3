package dev.midturn.tool.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.port.Tool;
import dev.midturn.port.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Secrets stay hidden, and hiding them changes no result in silence. */
class SandboxSecretsTest extends SandboxFixture {
  private static final String KEY = "-----BEGIN PRIVATE " + "KEY-----\nhunter2" + "A".repeat(100);

  @ParameterizedTest
  @ValueSource(strings = {"web/deep/.env.local", "tls/server.key", "~/.ssh/id_ed25519"})
  void aSecretCannotBeReadEvenIfItCameAfterTheFirstCommand(String name) throws Exception {
    confined("true");
    Path file =
        name.startsWith("~/") ? inHome(name.substring(2), "hunter2") : write(name, "hunter2");
    Files.createSymbolicLink(root.resolve("link"), file);

    assertThat(confined("cat " + name)).contains(HINT, "it hides " + file.toRealPath());
    assertThat(confined("cat link; ln " + name + " copy; cat copy; grep -r hunter . ~"))
        .doesNotContain("hunter2");
    assertThat(file).hasContent("hunter2");
  }

  @Test
  void aKeyIsHiddenByItsContentAndACertificateIsNot() throws Exception {
    write("account.json", KEY);
    write("key.pem", KEY);
    write("ca.pem", "-----BEGIN CERTIFICATE-----");

    assertThat(confined("cat *")).contains("CERTIFICATE").doesNotContain("hunter2");
    assertThat(notices).singleElement().asString().contains("hides account.json, key.pem");
  }

  @Test
  void aSecretStaysOneWhateverACommandDoesAroundIt() throws Exception {
    write("web/.env", "hunter2");
    unconfined(INIT);

    confined(
        "mv web node_modules; git update-index --add --cacheinfo 100644,$(git hash-object -w --stdin),web/.env");

    assertThat(confined("git ls-files; cat web/.env node_modules/.env"))
        .startsWith("web/.env\n")
        .doesNotContain("hunter2");
    assertThat(prepare("read_file", "path", "web/.env").has(Tool.Trait.EXPOSES_SECRETS)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"ALWAYS, true, 1", "ONCE, true, 2", "REFUSED, false, 1", "UNANSWERED, false, 2"})
  void localSettingsAreAskedAboutOnce(Tool.Consent answer, boolean shown, int inTwoSessions)
      throws Exception {
    write(".env", "API=local");
    write("server.key", "hunter2");
    Files.createSymbolicLink(root.resolve(".env.link"), root.resolve("server.key"));
    consent = answer;

    for (int session = 0; session < 2; session++) {
      confined("true");
      String result = confined("cat .env .env.link");
      assertThat(result.contains("API=local")).isEqualTo(shown);
      assertThat(result).doesNotContain("hunter2");
      assertThat(String.join("", toolbox.news()).contains("hides .env, ")).isEqualTo(!shown);
      newSession();
    }
    assertThat(questions)
        .hasSize(inTwoSessions)
        .containsOnly("Let commands read local settings: .env");
    assertThat(notices.toString().contains("hides .env, ")).isEqualTo(!shown);
  }

  @Test
  void aLinkedWorkTreeSharesTheAnswer() throws Exception {
    unconfined(
        INIT
            + " && git commit -q --allow-empty -m 1 && git worktree add -q ../linked && echo A=1 | tee .env > ../linked/.env");
    consent = Tool.Consent.ALWAYS;
    confined("true");
    workspace = Workspace.at(outside.resolve("linked"));
    newSession();

    assertThat(confined("cat .env")).startsWith("A=1");
    assertThat(questions).hasSize(1);
  }

  @Test
  void aRevokedAnswerIsAskedForAgainAndASettingNeedsNone() throws Exception {
    write(".env", "API=local");
    confined("true");
    toolbox.sandboxPermissions().list().get(0).revocation().run();
    confined("true");
    assertThat(questions).hasSize(2);

    env.put("MIDTURN_SANDBOX_READ", root.resolve(".env").toString());
    newSession();
    assertThat(confined("cat .env")).startsWith("API=local");
  }

  @Test
  void gitWorksOnAllButAHiddenSecretThatItDoesNotIgnore() throws Exception {
    write("my [app]/.env", "hunter2");
    write("a", "a");
    unconfined(INIT);

    assertThat(
            confined("git add -A && git commit -qm 1 && touch b && git stash -qu && git ls-files"))
        .isEqualTo("a\n" + OK);
    assertThat(root.resolve("my [app]/.env")).hasContent("hunter2");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void gitWorksOnAllButTheHiddenChangesOfATrackedFile() throws Exception {
    write(".env.local", "A=1\n");
    write("app", "old\n");
    unconfined(INIT + " && git add . && git commit -qm 1");
    write(".env.local", "A=hunter2\n");
    write("app", "new\n");

    assertThat(confined("git diff")).contains("+new").endsWith(OK).doesNotContain(".env");
    assertThat(
            confined(
                "git stash -q && git stash pop -q && git commit -qam 2 && git reset -q --hard"))
        .isEqualTo(OK);
    assertThat(unconfined("git status -s; git show --format= --name-only"))
        .startsWith(" M .env.local\napp\n");
    assertThat(root.resolve(".env.local")).hasContent("A=hunter2");
  }

  @Test
  void aCopyOfATrackedFileIsNoSecret() throws Exception {
    write("src/test.key", KEY);
    unconfined(
        INIT + " && git add . && git commit -qm 1 && mkdir classes && cp src/test.key classes");

    assertThat(confined("cp src/test.key classes && cmp src/test.key classes/test.key"))
        .isEqualTo(OK);
  }

  @Test
  void whatTheAgentWroteIsNoSecretUntilTheUserChangesIt() throws Exception {
    unconfined(INIT);
    run("write_file", "path", ".env.example", "content", "A=\n");
    write("build.sh", "mkdir target; echo made > target/test.p12");
    confined("sh build.sh; echo named > dev.key");
    newSession();

    assertThat(confined("git add -A && git commit -qm 1 && git ls-files"))
        .isEqualTo(".env.example\nbuild.sh\ndev.key\ntarget/test.p12\n" + OK);
    assertThat(questions).isEmpty();

    run("write_file", "path", ".env", "content", "B=\n");
    write(".env", "B=hunter2\n");
    read(".env");
    edit(".env", "B=", "C=");
    assertThat(confined("cat .env")).doesNotContain("hunter2");
  }
}
