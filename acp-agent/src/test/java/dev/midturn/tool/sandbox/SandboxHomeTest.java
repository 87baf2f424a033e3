package dev.midturn.tool.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.midturn.port.Tool;
import dev.midturn.port.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What commands find of the user's tools, settings and caches. */
class SandboxHomeTest extends SandboxFixture {
  @Test
  void whatIsNotListedIsAbsent() throws Exception {
    inHome(".zshrc.local", "TOKEN=hunter2");
    inHome(".config/fish/config.fish", "set TOKEN hunter2");
    inHome(".cargo/credentials.toml", "token = hunter2");
    Files.createSymbolicLink(home.resolve(".zshrc"), inHome(".dotfiles/zshrc", "TOKEN=hunter2"));
    inHome(".dotfiles/.git/HEAD", "");
    inHome(".dotfiles/lib/words", "from dotfiles");
    makeExecutable(inHome(".dotfiles/bin/x", "cat ~/.dotfiles/lib/words"));
    inHome(".cargo/bin/cargo", "");
    Path otherMount = write(outside.resolve("mnt/home/notes").toString(), "hunter2");
    env.put(
        "PATH", "%1$s/.dotfiles/bin:%1$s/.cargo/bin:%1$s:%2$s".formatted(home, env.get("PATH")));

    assertThat(confined("x; grep -R hunter ~ '%s' '%s' /tmp".formatted(home, otherMount)))
        .startsWith("from dotfiles")
        .doesNotContain("hunter2");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void onlyTheSystemsFoldersAreAtTheTop() throws Exception {
    assertThat(confined("ls -d /usr /etc /mnt /media /srv /var/log 2>/dev/null"))
        .startsWith("/etc\n/usr\nExit status 2.");
  }

  @Test
  void toolsAndTheFilesThatSettingsNameCanBeUsed() throws Exception {
    inHome("tools/x-1/lib/words", "from the tool\n");
    makeExecutable(inHome("tools/x-1/bin/x", "cat ~/tools/x-1/lib/words"));
    Files.createDirectories(home.resolve(".local/bin"));
    Files.createSymbolicLink(home.resolve(".local/bin/x"), home.resolve("tools/x-1/bin/x"));
    inHome("certificates/corp.pem", "a certificate\n");
    Files.createSymbolicLink(
        home.resolve(".npmrc"), inHome("dotfiles/npmrc", "cafile=~/certificates/corp.pem"));
    inHome(".agents/skills/ship/SKILL.md", "---\ndescription: Ships.\n---\n");
    inHome(".agents/skills/ship/script", "from the skill\n");
    env.put("PATH", home.resolve(".local/bin") + ":" + env.get("PATH"));

    assertThat(confined("x; cat ~/certificates/corp.pem ~/.agents/skills/ship/script"))
        .isEqualTo("from the tool\na certificate\nfrom the skill\n" + OK);
  }

  @Test
  void settingsComeWithoutTheirCredentials() throws Exception {
    inHome(
        ".npmrc",
        "\uFEFF_auth=hunter2\r\ninit-author-name=Ada\r\nregistry=https://me:hunter2@a.example/\r\n//a.example/:_authToken=hunter2\r\nhttps-proxy=http://hunter2\r\n");
    inHome(
        "gradle/gradle.properties",
        "org.gradle.parallel=true\nsigning.key=a\\\n  hunter2\nossrhPassword: hunter2\n");
    inHome(".config/go/env", "GOPROXY=https://b.example\n");
    inHome(
        ".m2/settings.xml",
        "<settings><!-- hunter2 --><mirrors/><servers><password>hunter2</password></servers><properties><env>dev</env><gpg.passphrase>hunter2</gpg.passphrase></properties></settings>");
    env.put("GRADLE_USER_HOME", home.resolve("gradle").toString());

    assertThat(confined("cd; cat .npmrc .gradle/gradle.properties .config/go/env .m2/settings.xml"))
        .contains(
            "init-author-name=Ada",
            "registry=https://a.example/",
            "org.gradle.parallel=true",
            "GOPROXY=https://b.example",
            "<settings><mirrors/><properties><env>dev</env></properties><proxies><proxy>")
        .doesNotContain("hunter2");
  }

  @Test
  void cachesOutlastTheSessionAndAreNeitherTheUsersNorAnotherProjects() throws Exception {
    Path elsewhere = Files.createDirectory(outside.resolve("other disk"));
    Files.createSymbolicLink(home.resolve(".cache"), elsewhere);
    Path browser = write(elsewhere.resolve("ms-playwright/chromium-1/chrome").toString(), "kept ");
    env.put("GOCACHE", elsewhere.resolve("go").toString());

    assertThat(confined("mkdir ~/.cache/a && echo built $GOCACHE > ~/.cache/a/b")).isEqualTo(OK);
    newSession();
    assertThat(confined("cat ~/.cache/ms-playwright/*/chrome ~/.cache/a/b"))
        .isEqualTo("kept built\n" + OK);
    assertThat(elsewhere.toFile().list()).containsExactly("ms-playwright");

    Files.delete(browser);
    Files.delete(browser.getParent());
    newSession();
    assertThat(confined("ls ~/.cache/ms-playwright")).isEqualTo(OK);

    workspace = Workspace.at(Files.createDirectory(outside.resolve("another")));
    newSession();
    assertThat(confined("test -e ~/.cache/a")).isEqualTo("Exit status 1.");
  }

  @Test
  void mavenAndGradleStartFromTheUsersDownloadsAndCannotChangeThem() throws Exception {
    Path jar = inHome(".m2/repository/a.jar", "maven ");
    inHome(".gradle/caches/modules-2/b.jar", "gradle");

    assertThat(
            confined(
                "tail=${MAVEN_OPTS#*=}; cat $tail/a.jar $GRADLE_RO_DEP_CACHE/modules-2/b.jar; echo x > $tail/a.jar"))
        .startsWith("maven gradle")
        .doesNotContain(OK);
    assertThat(jar).hasContent("maven ");
  }

  @Test
  void aCacheThatWasNotUsedForAMonthIsRemoved() throws Exception {
    Path old =
        write(outside.resolve("home/cache/sandbox/old/home/file").toString(), "")
            .getParent()
            .getParent();
    Files.setLastModifiedTime(old, FileTime.from(Instant.now().minus(Duration.ofDays(31))));

    confined("true");
    toolbox.close();

    while (old.getParent().toFile().list().length > 1) {
      Thread.sleep(20);
    }
    assertThat(old).doesNotExist();
  }

  @Test
  void npmPacksAndPnpmIsToldItsUsualStore() throws Exception {
    assumeTrue(isInstalled("npm"));
    write("package.json", "{\"name\": \"a\", \"version\": \"1.0.0\"}");

    assertThat(
            confined(
                "npm pack --offline --no-update-notifier && grep -c '^store-dir=.*/.local/share/pnpm/store$' ~/.config/pnpm/rc"))
        .endsWith("1\n" + OK);
    assertThat(root.resolve("a-1.0.0.tgz")).exists();
    assertThat(home.resolve(".npm")).doesNotExist();
  }

  @Test
  void aLinkInTheSandboxsHomeLeadsNothingAstray() throws Exception {
    Path victim = Files.createDirectory(outside.resolve("victim"));
    confined("ln -s '" + victim + "' ~/.cargo");
    inHome(".cargo/config.toml", "[build]");

    assertThat(confined("cat ~/.cargo/config.toml")).isEqualTo("[build]\n" + OK);
    assertThat(victim).isEmptyDirectory();
  }

  @Test
  void aCommandCannotRevealAFolderByLinkingThePathToIt() throws Exception {
    Path notes = inHome("notes/diary", "hunter2");
    env.put("PATH", root.resolve("bin") + ":" + env.get("PATH"));
    consent = Tool.Consent.ONCE;

    confined("ln -s '" + notes.getParent() + "' bin");

    assertThat(confined("cat bin/diary '" + notes + "'")).doesNotContain("hunter2");
  }
}
