package dev.midturn.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Checkpoints;
import dev.midturn.port.Checkpoints.Reversal;
import dev.midturn.port.Checkpoints.Span;
import dev.midturn.protocol.id.SessionId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitCheckpointsTest {
  private static final SessionId SESSION = new SessionId("1_1");

  @TempDir Path folder;
  private final AbortSignal abort = new AbortSignal();
  private Path workspace;
  private GitCheckpoints keeper;
  private Checkpoints checkpoints;

  @BeforeEach
  void open() throws IOException {
    workspace = Files.createDirectory(folder.toRealPath().resolve("work [1]"));
    keeper =
        new GitCheckpoints(folder.resolve("data"), Map.of("PATH", System.getenv("PATH")), 1 << 20);
    checkpoints = keeper.open(SESSION, workspace);
  }

  @Test
  void changesCreationsAndDeletionsGoBackAndForwardByteForByte() throws Exception {
    sh(
        "printf 'a\\r\\nb\\n' > 'a b'; chmod 600 'a b'; echo gone > gone; chmod +x gone; echo '* text=auto' > .gitattributes; ln -s gone link");
    Span span = agent("echo new > 'a b'; rm gone link; mkdir -p d/e; echo made > 'd/e/:(made)'");
    Reversal undone = checkpoints.reverse(List.of(span));
    assertThat(undone.restored()).containsExactly("a b", "gone", "link");
    assertThat(undone.removed()).containsExactly("d/e/:(made)");
    assertThat(sh("ls; cat 'a b'; ls -l 'a b' gone | cut -c1-4,8; readlink link"))
        .isEqualTo("a b\ngone\nlink\na\r\nb\n-rw--\n-rwxr\ngone\n");
    assertThat(checkpoints.reverse(List.of(undone.span())).leftAlone()).isEmpty();
    assertThat(sh("ls; cat 'a b' d/e/*")).isEqualTo("a b\nd\nnew\nmade\n");
  }

  @Test
  void aGitThatACommandPutsOnThePathIsNotRun() throws Exception {
    String path = ".:bin:" + workspace.resolve("bin") + ":" + System.getenv("PATH");
    checkpoints =
        new GitCheckpoints(folder.resolve("other"), Map.of("PATH", path), 1 << 20)
            .open(SESSION, workspace);
    Span span =
        agent("mkdir bin; printf '#!/bin/sh\\nexit 9\\n' | tee git bin/git; chmod +x git bin/git");
    assertThat(checkpoints.reverse(List.of(span)).removed()).containsExactly("bin/git", "git");
  }

  @Test
  void whatTheUserChangedSinceOrInBetweenStays() throws Exception {
    sh("echo 0 | tee since between plain");
    Span first = agent("echo 1 | tee since between plain made");
    sh("echo user | tee between other");
    Span second = agent("echo 2 | tee since between plain");
    sh("echo user | tee since made");
    assertThat(checkpoints.reverse(List.of(first, second)).leftAlone())
        .containsExactly("between", "made", "since");
    assertThat(sh("cat between made other since plain")).isEqualTo("user\nuser\nuser\nuser\n0\n");
  }

  @Test
  void aFileThatWasIgnoredOrTooLargeIsNeverTakenForANewOne() throws Exception {
    sh(
        "printf '.env\\nbuild/\\n' > .gitignore; echo mine > .env; dd if=/dev/null of=large bs=1048576 seek=17");
    Span span =
        agent("echo build/ > .gitignore; echo small > large; mkdir build; echo out > build/out");
    assertThat(checkpoints.reverse(List.of(span)).leftAlone()).containsExactly(".env", "large");
    assertThat(sh("cat .env large build/out .gitignore"))
        .isEqualTo("mine\nsmall\nout\n.env\nbuild/\n");
  }

  @Test
  void aFolderThatNowHoldsSomethingElseIsNotReplaced() throws Exception {
    sh("echo file > x");
    Span span = agent("rm x; mkdir x; echo made > x/made");
    sh("echo user > x/mine");
    assertThat(checkpoints.reverse(List.of(span)).leftAlone()).containsExactly("x");
    assertThat(sh("ls x")).isEqualTo("mine\n");
  }

  @Test
  void theUsersRepositoriesAreCoveredWithTheirRulesAndTheirGitFoldersUntouched() throws Exception {
    sh(
        "git init -q ..; echo '*.log' > ../.gitignore; echo '*.tmp' >> ../.git/info/exclude; git init -q inner; echo 0 | tee inner/a ../outside; git add ../outside");
    String gitFolders = "find ../.git inner/.git -type f | sort | xargs cksum";
    String before = sh(gitFolders);
    Reversal undone =
        checkpoints.reverse(List.of(agent("echo 1 | tee inner/a ../outside a.log a.tmp")));
    assertThat(undone.restored()).containsExactly("inner/a");
    assertThat(sh("cat inner/a ../outside a.log a.tmp")).isEqualTo("0\n1\n1\n1\n");
    assertThat(sh(gitFolders)).isEqualTo(before);
  }

  @Test
  void forgettingASessionRemovesWhatOnlyItNeeded() throws Exception {
    Checkpoints other = keeper.open(new SessionId("2_2"), workspace);
    sh("echo kept > a");
    String kept = other.snapshot(abort);
    agent("echo PRIVATE > a");
    assertThat(storedObjects()).contains("PRIVATE");
    keeper.forget(SESSION);
    assertThat(storedObjects()).contains("kept").doesNotContain("PRIVATE");
    assertThat(other.reverse(List.of(new Span(kept, other.snapshot(abort)))).restored())
        .containsExactly("a");
    keeper.forget(new SessionId("2_2"));
    assertThat(sh("find ../data -type f -size +0")).isEmpty();
  }

  @Test
  void pastTheSizeLimitTheOldestGo() throws Exception {
    Random random = new Random(1);
    List<Span> spans = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      byte[] noise = new byte[200_000];
      random.nextBytes(noise);
      Files.write(folder.resolve("noise"), noise);
      spans.add(agent("cp ../noise a"));
    }
    assertThat(Long.parseLong(sh("cat ../data/checkpoints/*/objects/*/* | wc -c").strip()))
        .isLessThanOrEqualTo(1 << 20);
    assertThatThrownBy(() -> checkpoints.reverse(spans))
        .isInstanceOf(Checkpoints.Unavailable.class);
    assertThat(checkpoints.reverse(spans.subList(11, 12)).restored()).containsExactly("a");
  }

  private Span agent(String script) throws Exception {
    String before = checkpoints.snapshot(abort);
    sh(script);
    return new Span(before, checkpoints.snapshot(abort));
  }

  private String storedObjects() throws Exception {
    return sh("git --git-dir ../data/checkpoints/*/ cat-file --batch-all-objects --batch");
  }

  @CanIgnoreReturnValue
  private String sh(String script) throws Exception {
    Process shell =
        new ProcessBuilder("sh", "-ec", "umask 022; " + script)
            .directory(workspace.toFile())
            .start();
    String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).as(script).isZero();
    return output;
  }
}
