package dev.midturn.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.Checkpoints;
import dev.midturn.port.Checkpoints.Cause;
import dev.midturn.port.Checkpoints.Recorded;
import dev.midturn.port.Checkpoints.Reversal;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TakingBackFilesTest extends InWorkspace {
  private static final String PROJECT =
      """
      git init -q; mkdir -p app/uploads lib hr empty build web/node_modules/x; echo code > app/main
      printf '/app/uploads/\\nlib/\\n*.db\\nnode_modules\\n' > .gitignore; echo 0 > lib/x.py
      printf 'a\\r\\nb\\n' > 'a b'; echo run > tool; chmod +x tool; ln -s tool link; echo js > web/js
      git add -A; git add -f lib; git commit -qm 1; echo photo > app/uploads/photo; echo 1 > lib/x.py
      echo rows | tee dev.db web/local.db web/node_modules/x/y build/notes > hr/pay; seq 50000 > data.csv
      chmod 600 hr/pay; chmod 700 hr
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "git mv app server",
        "mv web frontend",
        "gzip data.csv",
        "rm -r hr empty build",
        "git clean -qfdx -e node_modules",
        "git reset -q --hard",
        "echo more >> dev.db; : > data.csv",
        "rm .gitignore; mv 'a b' 'A B'; mkdir -p d/e; echo made > 'd/e/:(made)'",
        "rm tool link; mkdir tool; echo x > tool/x; rm -r hr; echo file > hr; ln -s app link",
        "rm -r app; ln -s lib app",
        "chmod -R go-rwx app; chmod 555 lib; chmod -x tool",
        "cp -p dev.db was; echo ROWS > dev.db; touch -r was dev.db",
        "tar cf all.tar app; mkdir out; tar xf all.tar -C out",
        "printf '#!/bin/sh\\nexit 9\\n' > git; chmod +x git; rm app/main"
      })
  void whatACommandDidGoesBackAndForwardExactly(String command) throws Exception {
    sh(PROJECT);
    String before = files();
    Recorded changes = agent(command);
    String after = files();

    Reversal undone = undo(changes);
    assertThat(files()).isEqualTo(before);
    assertThat(undone.leftAlone()).isEmpty();
    assertThat(undone.problems()).isEmpty();
    assertThat(undo(lastUndo).leftAlone()).isEmpty();
    assertThat(files()).isEqualTo(after);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aNameThatIsNotTextComesBack() throws Exception {
    sh("mkdir $(printf 'd\\377'); echo x > $(printf 'd\\377/f\\376')");
    Recorded changes = agent("rm -r d*");
    restart(Clock.systemUTC());
    undo(changes);
    assertThat(sh("cat $(printf 'd\\377/f\\376')")).isEqualTo("x\n");
  }

  @Test
  void whatIsOverwrittenOrRemovedIsKeptInAPrivateFolder() throws Exception {
    sh("echo old > a");
    Reversal undone = undo(agent("echo new > a; mkdir d; echo mine > d/MINE.md"));
    assertThat(undone.restored()).containsExactly("a");
    assertThat(undone.removed()).containsExactly("d/MINE.md");
    assertThat(
            sh("cd '" + undone.copies() + "'; ls -ld . | cut -c1-10; cat replaced/a replaced/d/*"))
        .isEqualTo("drwx------\nnew\nmine\n");
  }

  @Test
  void withoutRoomForCopiesNothingChanges() throws Exception {
    Recorded changes = agent("echo made > a");
    Files.writeString(folder.resolve("data/undo-copies"), "in the way");
    assertThatThrownBy(() -> undo(changes)).isInstanceOf(Checkpoints.Unavailable.class);
    assertThat(workspace.resolve("a")).hasContent("made");
  }

  @Test
  void whatTheUserChangedSinceOrInBetweenStaysAndItsEarlierVersionIsHandedOver() throws Exception {
    sh("echo 0 | tee since between plain");
    Recorded first = agent("echo 1 | tee since between plain made");
    sh("echo user | tee between other");
    Recorded second = agent("echo 2 | tee since between plain");
    sh("echo user | tee since made");
    Reversal undone = undo(first, second);
    assertThat(undone.leftAlone()).containsExactly("between", "made", "since");
    assertThat(sh("cat between made other since plain")).isEqualTo("user\nuser\nuser\nuser\n0\n");
    assertThat(Path.of(undone.copies(), "earlier/since")).hasContent("0");
  }

  @Test
  void aFolderThatNowHoldsSomethingElseIsNotReplacedAndNoLinkIsFollowed() throws Exception {
    sh("echo file > x; mkdir d ../outside; echo 0 > d/f");
    Recorded changes = agent("rm x d/f; mkdir x; echo made > x/made");
    sh("echo user > x/mine; rmdir d; ln -s ../outside d");
    assertThat(undo(changes).leftAlone()).containsExactly("d/f", "x");
    assertThat(sh("ls x; ls ../outside")).isEqualTo("mine\n");
  }

  @Test
  void whatCameFromOutsideOrFromABuildFolderIsNotTakenForNew() throws Exception {
    sh("mkdir node_modules .venv; echo only | tee node_modules/patch .venv/x > ../download");
    awaitTick();
    Reversal undone = undo(agent("mv ../download node_modules/patch .; mv .venv old"));
    assertThat(undone.leftAlone()).containsExactly("download", "old/x", "patch");
    assertThat(sh("cat download patch old/x")).isEqualTo("only\nonly\nonly\n");
  }

  @Test
  void aBuildFolderIsLeftOutAndNamedUnlessGitTracksItOrItWasCoveredBefore() throws Exception {
    sh("git init -q; mkdir -p node_modules target a/node_modules data; touch pom.xml");
    sh("echo 0 | tee node_modules/f target/f a/node_modules/f data/f; git add a");
    agent("touch data/CACHEDIR.TAG");
    Reversal undone = undo(agent("rm -r node_modules target a data"));
    assertThat(undone.restored())
        .containsExactly("a/node_modules/f", "data/CACHEDIR.TAG", "data/f");
    assertThat(undone.problems()).singleElement().asString().contains("node_modules, target");
  }

  @Test
  void whatIsTooLargeIsUncoveredAndCanOnlyBeMovedBack() throws Exception {
    sh("mkdir d many; echo 0 > small; for i in 1 2 3 4 5; do seq $i 150000 > many/$i; done");
    sh("seq 400000 | tee d/large > other");
    undo(agent("mv d e; rm small"));
    assertThat(gaps.uncovered())
        .containsExactlyInAnyOrder(
            workspace.resolve("d/large"), workspace.resolve("other"), workspace.resolve("many"));
    assertThat(sh("ls . d")).isEqualTo(".:\nd\nmany\nother\nsmall\n\nd:\nlarge\n");

    assertThat(undo(agent("gzip other")).leftAlone()).containsExactly("other", "other.gz");
    assertThat(workspace.resolve("other.gz")).exists();
  }

  @Test
  void aWorkspaceWithTooManyFilesIsRefusedButAnEditInItIsCovered() throws Exception {
    sh("mkdir d; cd d; seq 2001 | xargs touch");
    assertThatThrownBy(() -> agent("true")).hasMessage("the workspace has over 2,000 files");
    Recorded edit = begin(checkpoints, Cause.EDIT, workspace.resolve("new/deep/f"));
    sh("mkdir -p new/deep; echo made > new/deep/f; echo user > mine");
    checkpoints.end();
    assertThat(undo(edit).removed()).containsExactly("new/deep/f");
    assertThat(sh("ls")).isEqualTo("d\nmine\n");
  }

  @Test
  void anAdditionalFolderAndAWorkspaceThatItsRepositoryIgnoresAreCovered() throws Exception {
    sh("git init -q ..; echo '*' > ../.gitignore; mkdir ../more; echo 0 | tee a.tex ../more/b");
    checkpoints = keeper.open(SESSION, workspace, List.of(folder.resolve("more")));
    assertThat(undo(agent("rm a.tex ../more/b")).restored())
        .containsExactlyInAnyOrder("a.tex", folder.resolve("more/b").toString());
  }

  @Test
  void theEditsCanGoBackWithoutWhatChangedDuringCommands() throws Exception {
    Recorded edit = begin(checkpoints, Cause.EDIT, workspace.resolve("edited"));
    sh("echo 1 > edited");
    List<Checkpoints.Changes> both = List.of(edit, agent("echo mine > MINE.md"));
    assertThat(checkpoints.preview(both))
        .isEqualTo(new Checkpoints.Preview(List.of("edited"), List.of("MINE.md")));
    checkpoints.carryOut(checkpoints.plan(both, true).changes());
    assertThat(sh("ls")).isEqualTo("MINE.md\n");
  }

  @Test
  void whatAnotherSessionChangedMeanwhileStaysEvenIfThatSessionIsDeleted() throws Exception {
    sh("mkdir inner");
    SessionId second = new SessionId("2_2");
    Checkpoints other = keeper.open(second, workspace.resolve("inner"), List.of());
    Recorded mine = begin(checkpoints, Cause.COMMAND);
    sh("echo 1 > inner/mine");
    begin(other, Cause.EDIT, workspace.resolve("inner/edited"));
    sh("echo 2 > inner/edited");
    begin(other, Cause.COMMAND);
    sh("echo 2 > inner/run");
    other.end();
    keeper.forget(second);
    checkpoints.end();

    Reversal undone = undo(mine);
    assertThat(undone.removed()).containsExactly("inner/mine");
    assertThat(undone.leftAlone()).containsExactly("inner/edited", "inner/run");
  }

  @Test
  void whatACommandOfAnotherSessionThatStillRunsMayHaveChangedStays() throws Exception {
    Recorded mine = begin(checkpoints, Cause.COMMAND);
    sh("echo 1 > mine");
    awaitTick();
    awaitTick();
    begin(keeper.open(new SessionId("2_2"), workspace, List.of()), Cause.COMMAND);
    sh("echo 2 > theirs");
    checkpoints.end();
    assertThat(undo(mine).leftAlone()).containsExactly("theirs");
    assertThat(sh("ls")).isEqualTo("theirs\n");
  }

  @Test
  void afterAKillOnlyWhatChangedBeforeTheLastHeartbeatIsTheAgents() throws Exception {
    sh("mkdir d e; echo 0 | tee d/deleted e/deleted both");
    Recorded killed = begin(checkpoints, Cause.COMMAND);
    sh("echo 1 | tee made both; rm d/deleted");
    awaitTick();
    checkpoints.heartbeat();
    sh("echo user | tee mine both; rm e/deleted");
    restart(Clock.systemUTC());
    checkpoints.end();

    Reversal undone = undo(killed);
    assertThat(undone.restored()).containsExactly("d/deleted");
    assertThat(undone.removed()).containsExactly("made");
    assertThat(undone.leftAlone()).containsExactly("both", "e/deleted", "mine");
    assertThat(Path.of(undone.copies(), "earlier/both")).hasContent("0");
  }

  @Test
  void ofWhatChangedBesideAJobOnlyDeletedFilesComeBack() throws Exception {
    sh("echo 0 | tee deleted changed");
    Recorded job = begin(checkpoints, Cause.JOB);
    sh("rm deleted; echo 1 | tee changed made");
    checkpoints.end();
    Reversal undone = undo(job);
    assertThat(undone.restored()).containsExactly("deleted");
    assertThat(undone.leftAlone()).containsExactly("changed", "made");
  }

  @Test
  void whatAJobDeletesWhileAFileIsEditedComesBack() throws Exception {
    sh("echo 0 | tee deleted edited");
    Recorded job = begin(checkpoints, Cause.JOB);
    Recorded edit = begin(checkpoints, Cause.EDIT, workspace.resolve("edited"));
    sh("echo 1 > edited; rm deleted");
    checkpoints.end();

    assertThat(checkpoints.preview(List.of(job, edit)))
        .isEqualTo(new Checkpoints.Preview(List.of("edited"), List.of("deleted")));
    assertThat(undo(job, edit).leftAlone()).isEmpty();
    assertThat(sh("cat deleted edited")).isEqualTo("0\n0\n");
  }

  @Test
  void anUndoThatIsStoppedAtAnyPointCanBeFinishedAndReversed() throws Exception {
    sh("mkdir -p ro web/node_modules; echo 0 | tee a x ro/f; chmod 555 ro");
    String before = files();
    Recorded changes =
        agent("echo 1 | tee a ro/f made; rm x; mkdir x; echo 1 > x/y; mv web frontend");
    String after = files();
    AtomicInteger left = new AtomicInteger();
    beforeChange =
        path -> {
          if (left.getAndDecrement() == 0) {
            throw new UncheckedIOException(new IOException("No space left on device"));
          }
        };
    for (int point = 0; left.get() <= 0; point++) {
      Recorded plan = checkpoints.plan(List.of(changes), false).changes();
      left.set(point);
      try {
        checkpoints.carryOut(plan);
        assertThat(point).isGreaterThan(8);
      } catch (Checkpoints.Unavailable stopped) {
        restart(Clock.systemUTC());
        assertThat(checkpoints.carryOut(plan).leftAlone()).isEmpty();
      }
      assertThat(files()).isEqualTo(before);
      int spare = left.getAndSet(-1);
      undo(plan);
      assertThat(files()).isEqualTo(after);
      left.set(spare + 1);
    }
  }
}
