package dev.midturn.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.midturn.checkpoint.archive.Archives;
import dev.midturn.checkpoint.archive.Limits;
import dev.midturn.port.Checkpoints.Cause;
import dev.midturn.port.Checkpoints.Recorded;
import dev.midturn.port.Checkpoints.Reversal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The short cuts for large workspaces, which here hold from the first file on. */
class LargeWorkspaceTest extends InWorkspace {
  @BeforeEach
  void watch() throws Exception {
    limits = new Limits(1 << 20, 1 << 30, 1 << 30, 0, 0, 2_000, 0, Duration.ofDays(30));
    restart(Clock.systemUTC());
    sh(
        "git init -q; mkdir -p a/b/c d/b/c; echo 0 | tee a/b/c/f a/b/g; echo 1 > d/b/c/f; git add .; seq 9000 > d/db");
    awaitTick();
    agent("true");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo mine > a/b/c/f",
        "chmod 700 a/b/c; chmod 600 a/b/g",
        "mkdir -p a/b/c/x/y; echo mine > a/b/c/x/y/new",
        "mv a old; mv d a; mv old d",
        "rm -r a/b; mkdir -p a/b/c; echo mine > a/b/c/f",
        "mv a ../away; echo mine > ../away/b/c/f; mv ../away a",
        "cd a/b; seq 600 | xargs touch; echo mine > c/f"
      })
  void whatTheUserDidBetweenTwoCommandsIsSeen(String work) throws Exception {
    sh(work);
    String before = sh("find a d -exec ls -ld {} + | cut -c1-10; grep -r '' a d | sort");
    undo(agent("rm -r a d"));
    assertThat(sh("find a d -exec ls -ld {} + | cut -c1-10; grep -r '' a d | sort").lines())
        .containsExactlyInAnyOrderElementsOf(before.lines().toList());
  }

  @Test
  void writesThroughAMemoryMapAreSeen() throws Exception {
    writeThroughAMap("d/db");
    Recorded changes = begin(checkpoints, Cause.COMMAND);
    writeThroughAMap("a/b/c/f");
    sh("rm d/db");
    checkpoints.end();

    undo(changes);
    assertThat(sh("head -1 d/db; cat a/b/c/f")).isEqualTo("X\n0\n");
  }

  @Test
  void aBuildFolderIsCoveredOnceGitTracksIt() throws Exception {
    agent("mkdir a/b/node_modules; echo 0 > a/b/node_modules/f");
    awaitTick();
    agent("true");
    agent("git add a");
    assertThat(undo(agent("rm a/b/node_modules/f")).restored())
        .containsExactly("a/b/node_modules/f");
  }

  @Test
  void whatTheUserSavesWhileTheLastScanRunsIsTheirs() throws Exception {
    Recorded changes = begin(checkpoints, Cause.COMMAND);
    sh("echo 1 | tee made a/b/g");
    Thread ending = new Thread(() -> assertThatCode(checkpoints::end).doesNotThrowAnyException());
    new Archives(folder.resolve("data"))
        .of(workspace)
        .alone(
            abort,
            () -> {
              ending.start();
              while (ending.getState() != Thread.State.TIMED_WAITING) {
                Thread.onSpinWait();
              }
              awaitTick();
              Files.writeString(workspace.resolve("mine"), "user");
              return Files.writeString(workspace.resolve("a/b/g"), "user");
            });
    ending.join();

    Reversal undone = undo(changes);
    assertThat(undone.removed()).containsExactly("made");
    assertThat(undone.leftAlone()).containsExactly("a/b/g");
    assertThat(sh("cat mine a/b/g")).isEqualTo("useruser");
  }

  private void writeThroughAMap(String name) throws IOException {
    try (FileChannel file =
        FileChannel.open(
            workspace.resolve(name), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      file.map(FileChannel.MapMode.READ_WRITE, 0, 1).put((byte) 'X').rewind();
    }
  }
}
