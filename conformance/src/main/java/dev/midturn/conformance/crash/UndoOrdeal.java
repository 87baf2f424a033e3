package dev.midturn.conformance.crash;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.crash.Tally.Count;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.function.Uncheck;

/**
 * One session that is killed again and again while it undoes or redoes a command. After each kill
 * every file must be one of its two versions, and the next undo or redo must reach either state
 * exactly: names, modes and bytes.
 */
final class UndoOrdeal extends Ordeal {
  private static final String DRAFT = ".midturn-undo.tmp";

  /**
   * Each round's files are in two folders that swap places, with large, private and linked ones.
   */
  private static final String COMMAND =
      """
      mkdir -p here private; n=%d; rm -rf there/gone link; echo $n > 0-first-$n
      for i in $(seq 30); do echo "$n $i" > here/$i; done; seq $n 200000 > large
      echo $n > private/key; chmod 700 private; chmod 600 private/key; ln -s here/$n link
      mkdir -p here/gone; echo $n > here/gone/$n; rm -rf old; [ ! -d there ] || mv there old; mv here there
      """;

  private AcpSession session;

  UndoOrdeal(Stage stage, Launcher midturn, Random random, Tally tally) {
    super(stage, midturn, random, tally);
    session = stage.connect(midturn).initialize().newSession();
  }

  @Override
  void endure(int kills) {
    work(0);
    for (int round = 1; round <= kills; round++) {
      Map<Path, String> before = files();
      work(round);
      Map<Path, String> after = files();
      boolean redo = random.nextInt(3) == 0;
      if (redo) {
        session.ask("/undo --all");
      }
      killDuring(session.prompt(redo ? "/redo" : "/undo --all"), round, redo);
      assertWhole(before, after);

      session = load(session);
      boolean onPath = session.echoes().contains("round " + round);
      if (!onPath || random.nextBoolean()) {
        session.ask("/redo");
        assertThat(files()).as("the files after a redo").isEqualTo(after);
      }
      session.ask("/undo --all");
      assertThat(files()).as("the files after an undo").isEqualTo(before);
      session.ask("/redo");
      assertThat(files()).as("the files after the last redo").isEqualTo(after);
    }
  }

  private void work(int round) {
    Call turn = session.prompt("round " + round);
    stage.model().next().run(COMMAND.formatted(round));
    stage.model().next().say("ok");
    turn.result();
  }

  /** Most kills wait until the first file has changed, since planning takes most of the time. */
  private void killDuring(Call move, int round, boolean redo) {
    Moment moment = random.nextInt(4) == 0 ? Moment.UNDO : Moment.RESTORE;
    Path first = stage.workspace().resolve("0-first-" + round);
    while (moment == Moment.RESTORE && Files.exists(first) != redo && !move.answered()) {
      LockSupport.parkNanos(100_000);
    }
    kill(session.client().process(), moment);
  }

  private void assertWhole(Map<Path, String> before, Map<Path, String> after) {
    Map<Path, String> now = files();
    now.forEach(
        (path, version) -> {
          if (!path.endsWith(DRAFT) && !Files.isDirectory(path, NOFOLLOW_LINKS)) {
            assertThat(version).as("%s", path).isIn(before.get(path), after.get(path));
            tally.add(Count.WHOLE_FILES, 1);
          }
        });
    tally.add(Count.PART_WAY, now.equals(before) || now.equals(after) ? 0 : 1);
  }

  private Map<Path, String> files() {
    Map<Path, String> files = new TreeMap<>();
    Stage.walk(stage.workspace())
        .forEach(path -> files.put(path, Uncheck.get(() -> version(path))));
    return files;
  }

  private static String version(Path path) throws IOException {
    if (Files.isSymbolicLink(path)) {
      return "-> " + Files.readSymbolicLink(path);
    }
    byte[] bytes = Files.isRegularFile(path) ? Files.readAllBytes(path) : new byte[0];
    String mode = PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    return mode + " " + bytes.length + " " + Arrays.hashCode(bytes);
  }
}
