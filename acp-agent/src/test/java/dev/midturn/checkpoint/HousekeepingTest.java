package dev.midturn.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.port.Checkpoints;
import dev.midturn.port.Checkpoints.Cause;
import dev.midturn.port.Checkpoints.Recorded;
import dev.midturn.protocol.id.SessionId;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HousekeepingTest extends InWorkspace {
  @Test
  void forgettingASessionRemovesWhatOnlyItNeeded() throws Exception {
    SessionId second = new SessionId("2_2");
    Checkpoints other = keeper.open(second, workspace, List.of());
    sh("git init -q; echo kept | tee a > b; git add b");
    Recorded theirs = begin(other, Cause.COMMAND);
    sh("rm a b");
    other.end();
    undo(agent("echo PRIVATE > c"));

    keeper.forget(SESSION);
    assertThat(sh("grep -rl PRIVATE ../data || true")).isEmpty();
    assertThat(other.carryOut(other.plan(List.of(theirs), false).changes()).restored())
        .containsExactly("a", "b");
    keeper.forget(second);
    assertThat(sh("find ../data -type f -size +0 ! -name tidied")).isEmpty();
  }

  @Test
  void pastTheLimitForAllWorkspacesTheOldestGo() throws Exception {
    Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
    Checkpoints other = keeper.open(new SessionId("2_2"), elsewhere, List.of());
    Recorded oldest = begin(other, Cause.COMMAND);
    sh("seq 1000 > ../elsewhere/a");
    other.end();
    List<Recorded> all = new ArrayList<>();
    for (int i = 0; i < 14; i++) {
      all.add(agent("seq " + i + " 150000 > a"));
    }
    assertThat(Long.parseLong(sh("find ../data -type f -exec cat {} + | wc -c").strip()))
        .isLessThanOrEqualTo(LIMITS.totalBytes());
    assertThat(other.carryOut(other.plan(List.of(oldest), false).changes()).problems())
        .singleElement()
        .asString()
        .contains("expired");
    assertThat(undo(all.get(13)).restored()).containsExactly("a");
  }

  @Test
  void snapshotsAndCopiesStayForThirtyDays() throws Exception {
    String copies = undo(agent("echo OLD > a")).copies();
    restart(Clock.offset(Clock.systemUTC(), Duration.ofDays(29)));
    agent("true");
    assertThat(Path.of(copies, "replaced/a")).exists();
    restart(Clock.offset(Clock.systemUTC(), Duration.ofDays(31)));
    agent("true");
    assertThat(sh("grep -rl OLD ../data || true")).isEmpty();
  }
}
