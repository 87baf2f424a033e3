package dev.midturn.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.port.Checkpoints.Cause;
import dev.midturn.port.Checkpoints.Recorded;
import dev.midturn.port.Checkpoints.Reversal;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TakingBackGitTest extends InWorkspace {
  private static final String STATE =
      "git fsck --no-dangling 2>&1; git status -sb; git log --all --format='%h %d %s'; git stash list; git diff HEAD";

  @BeforeEach
  void makeRepository() throws Exception {
    sh(
        """
        git init -q; echo 0 | tee a b; git add .; git commit -qm 1; git switch -qc feature
        echo 1 > a; git commit -qam unpushed; git gc -q; git switch -q main; git branch loose
        echo stashed > b; git stash -q; echo staged > c; git add c; echo more >> c
        """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rm -rf .git",
        "rm -rf .git ./*; git init -q",
        "git switch -q feature",
        "git commit -qam 2; git tag v1",
        "git branch -D feature loose; git stash clear; git reflog expire --expire=now --all; git gc -q --prune=now",
        "git reset -q --hard feature",
        "git stash -q; git merge -q feature",
        "git init -q inner; cd inner; git commit -q --allow-empty -m 1",
        "git worktree add -q tree feature"
      })
  void historyGoesBackAndForwardWithTheFiles(String command) throws Exception {
    String before = sh(STATE) + files();
    Recorded changes = agent(command);
    String lookAround = "set +e; " + STATE + "; true";
    String after = sh(lookAround) + files();

    Reversal undone = undo(changes);
    assertThat(sh(STATE) + files()).isEqualTo(before);
    assertThat(undone.problems()).isEmpty();
    assertThat(undone.leftAlone()).isEmpty();
    undo(lastUndo);
    assertThat(sh(lookAround) + files()).isEqualTo(after);
  }

  /** As in the sandbox, the command cannot write what the snapshot has no copy of. */
  @ParameterizedTest
  @ValueSource(
      strings = {"chmod u+w \"$f\"; echo damaged > \"$f\"", "rm -f \"$f\"; echo damaged > \"$f\""})
  void objectsAndALargeIndexComeBackAfterTheyAreOverwritten(String overwrite) throws Exception {
    sh(
        "h=$(git hash-object -w a); seq 4000 | sed \"s/^/100644 $h\tgone-/\" | git update-index --index-info");
    String before = sh(STATE) + files();

    Recorded changes = begin(checkpoints, Cause.COMMAND);
    Files.write(
        folder.resolve("read-only"),
        gaps.all().stream().map(it -> "" + workspace.relativize(it)).toList());
    sh(
        "find .git/objects .git/index -type f | grep -vxFf ../read-only | while read -r f; do "
            + overwrite
            + "; done; rm a b");
    checkpoints.end();

    assertThat(undo(changes).leftAlone()).isEmpty();
    assertThat(sh(STATE) + files()).isEqualTo(before);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aPackIsLinkedOnlyWhileNoCommandCouldWriteIt() throws Exception {
    begin(checkpoints, Cause.JOB);
    assertThat(gaps.shared()).isEmpty();
    sh("git commit -qm 2; git gc -q");
    agent("true");
    assertThat(sh("find .git -type f -links +1")).isEmpty();

    sh("git commit -qam 3; git gc -q");
    agent("true");
    assertThat(gaps.shared().stream().map(it -> "" + workspace.relativize(it)))
        .hasSize(2)
        .containsExactlyInAnyOrderElementsOf(sh("find .git -type f -links +1").lines().toList());
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aLinkedPackThatWasOverwrittenOutsideTheSandboxIsNamedAndNoLongerTrusted() throws Exception {
    Recorded outside =
        agent(
            "chmod u+w .git/objects/pack/*; for f in .git/objects/pack/*.pack; do seq 99 > $f; done");
    Recorded next = agent("rm a");

    assertThat(undo(outside, next).leftAlone()).containsExactly(".git");
    assertThat(workspace.resolve("a")).hasContent("0");
  }

  @Test
  void aNewPackThatIsDamagedGoes() throws Exception {
    String before = sh(STATE);
    undo(
        agent(
            "git commit -qam 2; git gc -q; for f in .git/objects/pack/*; do rm -f $f; seq 999 > $f; done"));
    assertThat(sh(STATE)).isEqualTo(before);
  }

  @Test
  void aFileWhoseObjectIsDamagedIsCopied() throws Exception {
    sh(
        "seq 9000 > long; git add long; f=.git/objects/$(git rev-parse :long | sed 's,..,&/,')"
            + "; head -c 999 $f > half; mv -f half $f");
    undo(agent("rm long"));
    assertThat(sh("wc -l < long").strip()).isEqualTo("9000");
  }

  @Test
  void lookingAtTheStatusIsNoChange() throws Exception {
    Recorded changes = agent("touch a; git status");
    assertThat(checkpoints.preview(List.of(changes)).byCommands()).isEmpty();
  }

  @Test
  void onceTheUserHasUsedGitItsStateStaysAndIsNamedButADeletedBranchComesBack() throws Exception {
    Recorded changes = agent("git commit -qm agent; git branch -D loose feature");
    sh("git commit -qam user");
    Reversal undone = undo(changes);
    assertThat(undone.problems()).singleElement().asString().contains("commits", "refs/heads/main");
    assertThat(sh("git log --format=%s; git status -s; git branch"))
        .isEqualTo("user\nagent\n1\n  feature\n  loose\n* main\n");
  }

  @Test
  void aBranchThatTheUserHasMovedAndPackedIsNotTakenForDeleted() throws Exception {
    Recorded changes = agent("git gc -q");
    sh("git branch -f loose feature; git gc -q");
    undo(changes);
    assertThat(sh("git log -1 --format=%s loose")).isEqualTo("unpushed\n");
  }

  @Test
  void aRepositoryThatTheAgentMadeStaysOnceTheUserHasCommittedToIt() throws Exception {
    Recorded changes = agent("git init -q inner");
    sh("cd inner; git commit -q --allow-empty -m mine");
    undo(changes);
    assertThat(sh("git -C inner log --format=%s")).isEqualTo("mine\n");
  }

  @Test
  void aLinkedWorkTreeCoversTheCommonFolderAndLeavesOtherWorkTreesAlone() throws Exception {
    sh("git worktree add -q ../linked feature");
    checkpoints = keeper.open(SESSION, folder.resolve("linked"), List.of());
    undo(
        agent(
            "git commit -qm theirs; cd ../linked; echo 2 > a; git commit -qam agent; git branch -D loose"));
    assertThat(sh("git log -1 --format=%s; git status -s; git branch --list loose"))
        .isEqualTo("theirs\n M c\n  loose\n");
    assertThat(sh("cd ../linked; git log -1 --format=%s; git status -s; cat a"))
        .isEqualTo("unpushed\n1\n");
  }

  @Test
  void whatGitHoldsIsNotCopiedUnlessTheFileDiffersFromItsBlob() throws Exception {
    sh("echo '*.bat text eol=crlf' > .gitattributes; printf 'x\\r\\n' > run.bat; echo HELD > held");
    sh("git add .gitattributes run.bat held");
    Recorded changes = agent("rm -rf .git run.bat held");
    assertThat(sh("grep -rl HELD ../data || true")).isEmpty();
    undo(changes);
    assertThat(sh("cat run.bat held")).isEqualTo("x\r\nHELD\n");
  }
}
