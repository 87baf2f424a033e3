package dev.midturn.tool.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.Tool;
import dev.midturn.port.ToolException;
import dev.midturn.tool.ToolFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A secret reaches the model only through a call that asks first. */
class SecretFilesTest extends ToolFixture {
  /** Shaped like a key, and none. */
  private static final String KEY =
      "-----BEGIN OPENSSH PRIVATE " + "KEY-----\nhunter2" + "A".repeat(63) + "\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".env",
        "web/.env.local",
        ".ENV",
        ".env~",
        "prod.env",
        ".envrc",
        ".npmrc",
        "a.tfvars",
        "config/secrets.yml",
        "id_ed25519",
        "tls/server.key",
        ".ssh/work",
        ".aws/credentials",
        ".netrc",
        ".kube/config",
        ".git/config",
        ".git/modules/lib/config"
      })
  void noToolShowsASecretFileUnasked(String name) throws Exception {
    Files.createSymbolicLink(root.resolve("link"), write(name, "TOKEN=hunter2\n"));

    assertClosed(name);
    assertClosed("link");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPrivateKeyIsKnownUnderAnyName(boolean inJson) throws Exception {
    write("deploy", inJson ? "{\"private_key\":\"" + KEY.replace("\n", "\\n") + "\"}" : KEY);

    assertClosed("deploy");
    assertThat(run("search", "pattern", "hunter2")).isEqualTo(run("search", "pattern", "hunter3"));
  }

  @Test
  void aSecretsNameCountsEvenIfItLinksToAnOrdinaryOne() throws Exception {
    Files.createSymbolicLink(root.resolve(".env"), write("settings/dev", "TOKEN=hunter2"));

    assertThat(asks(".env")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "env.ts",
        "src/credentials.ts",
        "id_rsa.pub",
        ".ssh/known_hosts",
        ".git/HEAD",
        "locales/auth.json"
      })
  void anOrdinaryFileNeedsNoQuestion(String name) throws Exception {
    write(name, "// A key starts with -----BEGIN PRIVATE KEY----- and is never logged.");

    assertThat(asks(name)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git init && git add .",
        "git init && git add -N .",
        "git init --object-format=sha256 && git add .",
        "git init && git add . && git update-index --index-version 4",
        "git init --separate-git-dir ../elsewhere && git add ."
      })
  void trackedSettingsAreFreeButTrackedKeysAreNot(String track) throws Exception {
    write(".gitignore", ".env\n");
    for (String name :
        List.of("a", "long/".repeat(40) + "é", "web/.env", "web/.env.example", "web/id_rsa")) {
      write(name, name.endsWith(".env") ? "TOKEN=hunter2" : "TOKEN=");
    }
    assertThat(asks("web/.env.example")).isTrue();
    shell(track);

    assertThat(asks("web/.env.example")).isFalse();
    assertThat(asks("web/.env")).isTrue();
    assertThat(asks("web/id_rsa")).isTrue();
    assertThat(run("search", "pattern", "TOKEN", "glob", "web"))
        .startsWith(
            "web/.env.example:1:TOKEN=\n[Not searched, as they may hold secrets: web/id_rsa.");
  }

  @Test
  void consentCoversOneFileAndLetsItBeEdited() throws Exception {
    Path file = write(".env", "TOKEN=hunter2\n");
    write("sub/.env", "TOKEN=other\n");

    assertThat(run("search", "pattern", "TOKEN", "glob", ".env"))
        .startsWith(".env:1:TOKEN=hunter2\n")
        .doesNotContain("other");
    assertThat(prepare("search", "pattern", "a", "glob", ".env").scopeKey())
        .isNotEqualTo(prepare("search", "pattern", "a", "glob", "sub/.env").scopeKey());
    read(".env");
    edit(".env", "hunter2", "new");
    assertThat(file).hasContent("TOKEN=new\n");

    write(".env", "TOKEN=rotated\n");
    assertThatThrownBy(() -> edit(".env", "TOKEN=\nx", "y")).hasMessageNotContaining("rotated");
  }

  private boolean asks(String path) throws ToolException {
    return prepare("read_file", "path", path).has(Tool.Trait.EXPOSES_SECRETS);
  }

  private void assertClosed(String path) throws Exception {
    assertThat(asks(path)).isTrue();
    assertThat(prepare("search", "pattern", ".", "glob", path).has(Tool.Trait.EXPOSES_SECRETS))
        .isTrue();
    for (String glob : List.of("", "**/*", path + "*", path.replaceFirst("[^/]+$", ""))) {
      Tool.Action search = prepare("search", "pattern", "hunter", "glob", glob);
      assertThat(search.run(context).text()).doesNotContain("hunter2");
    }
    for (String guess : List.of("hunter2", "hunter3", "hunter\nx")) {
      assertThatThrownBy(() -> edit(path, guess, "x"))
          .hasMessageMatching("\\S+ (may hold secrets|is git's own)\\.[^:]*");
    }
    assertThatThrownBy(() -> prepare("write_file", "path", path, "content", "x"))
        .hasMessageMatching(".*(you have not read it|is git's own).*");
  }
}
