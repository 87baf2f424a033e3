package dev.midturn.tool.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.midturn.port.Tool;
import dev.midturn.port.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Git works, asks first, or changes nothing. */
class SandboxGitTest extends SandboxFixture {
  private static final String FIRST = INIT + " && echo a > a && git add . && git commit -qm first";
  private static final String STATE = "git for-each-ref; git status -sb; cat .git/config";

  @Test
  void configAndHooksCannotBeChanged() throws Exception {
    unconfined(INIT + " && git init -q sub/inner");

    for (String attempt :
        List.of(
            "echo x > .git/hooks/pre-commit",
            "echo x >> .git/config",
            "mv .git old",
            "mv .git/hooks .git/old",
            "echo x > sub/inner/.git/hooks/pre-commit",
            "mv sub old")) {
      assertThat(confined(attempt)).as(attempt).doesNotContain(OK).contains(HINT);
    }
    assertThat(
            confined(
                "git config core.hooksPath .husky 2>/dev/null; git config user.name n && git config user.name"))
        .startsWith("n\n" + OK)
        .contains("`git config core.hooksPath .husky` failed");
    confined("echo ../other > .git/commondir");
    assertThat(root.resolve(".git/commondir")).doesNotExist();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void gitWorksWithoutTheCredentialsInItsConfig() throws Exception {
    unconfined(FIRST + " && git remote add origin https://me:hunter2@git.example/a");

    assertThat(confined("git mv a b && git commit -qam second && git remote get-url origin"))
        .isEqualTo("https://git.example/a\n" + OK);
    assertThat(root.resolve(".git/config")).content().contains("hunter2");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aPackThatUndoSharesCannotBeWrittenAndGitStillWorks() throws Exception {
    unconfined(
        FIRST
            + " && git gc -q && mkdir ../kept && ln .git/objects/pack/*.pack .git/objects/pack/*.idx ../kept");
    try (Stream<Path> packs = Files.list(root.resolve(".git/objects/pack"))) {
      uncovered = packs.filter(pack -> pack.toString().matches(".*[.](pack|idx)")).toList();
    }
    String kept = unconfined("cksum ../kept/*");
    String overwrite = "chmod u+w .git/objects/pack/*.pack && shred .git/objects/pack/*.pack";

    assertThat(confined(overwrite)).doesNotContain(OK);
    assertThat(
            confined(
                "git clone -q . copy && git -C copy -c user.name=n -c user.email=e commit -q --allow-empty -m 2 && git fetch -q copy main && rm -rf copy"
                    + " && git repack -qad && echo b > b && git add b && git commit -qm second && git gc -q && git fsck --no-dangling && ls .git/objects/pack/*.pack | wc -l"))
        .endsWith("1\n" + OK);
    uncovered = List.of();
    assertThat(confined(overwrite)).endsWith(OK);
    assertThat(unconfined("cksum ../kept/*")).isEqualTo(kept);
  }

  @Test
  void theUsersConfigHoldsWithAllThatItIncludesAndNames() throws Exception {
    Files.createSymbolicLink(
        home.resolve(".gitconfig"),
        inHome(
            "dotfiles/gitconfig",
            "[include]\n\tpath = ~/dotfiles/git ; mine\n[credential]\n\thelper = osxkeychain\n[core]\n\texcludesfile = \"~/dotfiles/ignore\"\n"));
    inHome(
        "dotfiles/git",
        "[user]\nname = Ada\n[github]\ntoken = hunter2\n[includeIf \"gitdir:**\"] path = work\n");
    inHome("dotfiles/work", "[user]\nemail = ada@work.example\n");
    inHome("dotfiles/ignore", "*.swp");
    write("a.swp", "");
    write("a", "");
    unconfined("git init -q");

    assertThat(
            confined(
                "git add . && git commit -qm 1 && git show --format='%an %ae' --name-only && git config -l"))
        .startsWith("Ada ada@work.example\n\na\n")
        .doesNotContain("hunter2", "a.swp");
  }

  @Test
  void aLinkedWorkTreeCommitsAndStashesButLeavesTheOthersAlone() throws Exception {
    unconfined(
        "(mkdir ~/main && cd ~/main && "
            + FIRST
            + " && git worktree add -q ../other) && git -C ~/main worktree add -qb topic \"$PWD\"");

    assertThat(
            confined(
                "echo b > a && git stash -q && git stash pop -q && git commit -qam second && git switch -qc next && git log --format=%s"))
        .isEqualTo("second\nfirst\n" + OK);
    for (String file :
        List.of(
            "config",
            "hooks/x",
            "HEAD",
            "worktrees/other/HEAD",
            "worktrees/work-space/commondir",
            "../a")) {
      confined("echo changed >> '" + home.resolve("main/.git").resolve(file) + "'");
    }
    unconfined("! grep -r changed ~/main --exclude='*.sample'");
  }

  @Test
  void aForgedWorkTreeOpensNothing() throws Exception {
    Path notes = inHome("notes", "hunter2");
    Path forged = Files.createDirectories(home.resolve("cache/forged"));
    Files.writeString(forged.resolve("commondir"), home.toString());
    Files.writeString(forged.resolve("gitdir"), root.toRealPath().resolve(".git").toString());
    write(".git", "gitdir: " + forged);

    assertThat(confined("cat '" + notes + "'")).doesNotContain("hunter2");
  }

  @Test
  void branchesAreFollowedRenamedAndDeletedAsOutside() throws Exception {
    unconfined(
        "(mkdir ~/origin && cd ~/origin && "
            + FIRST
            + " && git branch topic && git branch fix/x) && git clone -q ~/origin ~/twin && git clone -q ~/origin .");
    String commands =
        "git switch -q topic && git branch -m new && git checkout -q -t origin/fix/x && git switch -qc mine origin/topic"
            + " && git branch -D main >/dev/null && git branch --no-track plain origin/main && git branch -M plain old && git checkout -q -B old origin/topic && git branch --set-upstream-to=origin/main new && git status -sb";

    assertThat(confined(commands)).isEqualTo(unconfined("cd ~/twin && " + commands));
    assertThat(unconfined(STATE)).isEqualTo(unconfined("cd ~/twin; " + STATE));
    assertThat(questions).isEmpty();
  }

  @Test
  void whatNeedsMoreOfTheConfigChangesNothing() throws Exception {
    unconfined(FIRST + " && git remote add origin . && git fetch -q");
    String before = unconfined(STATE);

    for (String command :
        List.of(
            "remote remove origin",
            "worktree add ../x",
            "-C . push -u origin main:x",
            "branch -c copy")) {
      assertThat(confined("git " + command)).contains("Nothing was changed", HINT);
    }
    assertThat(confined("git branch -m missing other")).contains("Exit status 128.");
    assertThat(unconfined(STATE)).isEqualTo(before);
  }

  @Test
  void aRequestCanSetNothingButWhatABranchFollows() throws Exception {
    unconfined(FIRST);
    String before = unconfined(STATE);
    String request =
        "r=$(dirname $(command -v git))/../../requests/%1$s; ln -s \"$(pwd -P)/.git\"$'\\n%2$s' $r.request; until readlink $r.answer; do sleep 0.02; done";

    assertThat(confined(request.formatted(1, "track\\nmain\\n./evil\\nrefs/heads/main")))
        .contains("no remote");
    assertThat(confined(request.formatted(2, "remove\\n--global"))).contains("no branch name");
    assertThat(unconfined(STATE)).isEqualTo(before);
  }

  @Test
  void aCommitIsSignedAfterAQuestionAndTheKeyStaysHidden() throws Exception {
    assumeTrue(isInstalled("ssh-keygen"));
    unconfined(
        FIRST
            + " && mkdir ~/.ssh && ssh-keygen -qt ed25519 -N '' -f ~/.ssh/id && echo e@e $(cat ~/.ssh/id.pub) > ~/signers"
            + " && git config --global gpg.format ssh && git config --global commit.gpgSign true"
            + " && git config --global user.signingKey '~/.ssh/id' && git config --global gpg.ssh.allowedSignersFile ~/signers");
    String commit = "git commit -q --allow-empty -m signed";

    assertThat(confined(commit)).contains("Nothing was changed");
    consent = Tool.Consent.ONCE;
    assertThat(confined(commit + " && " + commit + " && ! cat ~/.ssh/id 2>/dev/null"))
        .isEqualTo(OK);

    assertThat(unconfined("git log --format=%G?")).isEqualTo("G\nG\nN\n" + OK);
    assertThat(questions).hasSize(2).allMatch(title -> title.startsWith("Sign "));
  }

  @Test
  void aSubmodulesOwnCheckoutCommits() throws Exception {
    unconfined(
        "(mkdir ~/lib && cd ~/lib && "
            + FIRST
            + ") && "
            + FIRST
            + " && git -c protocol.file.allow=always submodule -q add ~/lib lib");
    workspace = Workspace.at(root.resolve("lib"));
    newSession();

    assertThat(confined("git -c user.name=n -c user.email=e commit -q --allow-empty -m second"))
        .isEqualTo(OK);
    assertThat(confined("git config core.fsmonitor x")).doesNotContain(OK);
  }
}
