package dev.midturn.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.midturn.port.Checkpoints.Recorded;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A real disk that has no modes, ignores case, and answers from its cache for a name that is gone.
 */
class ExFatTest extends InWorkspace {
  private boolean mounted;

  @BeforeEach
  void mount() throws Exception {
    mounted =
        sh("""
            cd ..; { truncate -s 16M disk && mkfs.exfat disk && mount -t exfat-fuse -o loop,uid=4321 disk work*
            } >&2 && echo mounted || true
            """)
            .contains("mounted");
    assumeTrue(mounted, "this needs root, FUSE and exfat-fuse, which .ci/run installs");
  }

  @AfterEach
  void unmount() throws Exception {
    if (mounted) {
      sh("cd ..; umount -l work*");
    }
  }

  @Test
  void aRenameThatChangesOnlyCaseGoesBackAndForward() throws Exception {
    sh("mkdir docs; echo only | tee readme.md docs/a > gone");
    String before = files();
    Recorded changes = agent("mv readme.md x; mv x README.md; mv docs x; mv x DOCS; rm gone");
    String after = files();

    assertThat(undo(changes).leftAlone()).isEmpty();
    assertThat(files()).isEqualTo(before);
    undo(lastUndo);
    assertThat(files()).isEqualTo(after);
  }
}
