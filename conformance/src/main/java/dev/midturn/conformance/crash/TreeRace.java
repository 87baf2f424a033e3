package dev.midturn.conformance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.harness.StoreFile;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Agents;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Races a steer to a root against the calls of its eight children (C3).
 *
 * <p>Each child's updates travel apart from the root's receipt, so the wire cannot say which came
 * first. The store can. A trigger notes, for each start of a call, whether the root had accepted a
 * steer by then that the child had not read. A receipt is sent only after its steer is stored.
 */
public final class TreeRace {
  /** Of the {@code calls}, the steer held {@code held}, and {@code late} started after it. */
  public record Result(int races, int calls, int held, int late) {}

  private static final String ROOT = "start";
  private static final int RACES_PER_SESSION = 100;
  private static final List<String> CHILDREN =
      IntStream.rangeClosed(1, 8).mapToObj(i -> "child" + i).toList();

  /** A step's rows are written again when it ends, so only the first writing counts. */
  private static final String TRIGGER =
      """
      CREATE TRIGGER note_start AFTER INSERT ON journal
      WHEN NEW.kind = 'tool_started' AND NEW.entry LIKE '%write_file%' BEGIN
        INSERT OR IGNORE INTO started SELECT NEW.session, NEW.seq,
          (SELECT count(*) FROM input WHERE session NOT IN (SELECT session FROM child))
          - (SELECT count(*) FROM input WHERE session = NEW.session AND stage = 'CONSUMED');
      END""";

  private final Random random;
  private final String timing;
  private double delayNanos = 5e6;
  private int started;
  private int late;

  private TreeRace(long seed, String timing) {
    this.random = new Random(seed);
    this.timing = timing;
  }

  /** With the {@code timing} "after_batch", which holds nothing, calls must come out late. */
  public static Result run(int races, long seed, String timing) {
    TreeRace race = new TreeRace(seed, timing);
    Stage.inRounds(races, RACES_PER_SESSION, race::runSession);
    int calls = races * CHILDREN.size();
    return new Result(races, calls, calls - race.started, race.late);
  }

  private void runSession(Stage stage, int races) {
    Launcher midturn =
        Midturn.acp("--approve", "all", "--max-requests", "100000", "--context-window", "10000000");
    AcpSession session = stage.connect(midturn).initialize().newSession();
    StoreFile store = StoreFile.of(stage);
    store.run("CREATE TABLE started (session, seq, unread, PRIMARY KEY (session, seq))");
    store.run(TRIGGER);
    Agents agents = new Agents(stage.model());
    session.prompt(ROOT);
    agents.delegate(agents.next(ROOT), CHILDREN.toArray(String[]::new));
    List<Exchange> steps = CHILDREN.stream().map(agents::next).toList();
    int written = 0;
    for (int i = 1; i <= races; i++) {
      String name = "race" + i;
      steps = race(session, agents, steps, name);
      int ran = (int) CHILDREN.stream().filter(it -> !stage.read(name + it).isEmpty()).count();
      written += ran;
      // The delay follows the point at which half of the calls have started.
      delayNanos *= 2 * ran < CHILDREN.size() ? 1.1 : 0.9;
    }
    assertThat(store.run("SELECT count(*) FROM started"))
        .as("the starts that the store saw, against the files that were written")
        .isEqualTo(String.valueOf(written));
    started += written;
    late += Integer.parseInt(store.run("SELECT count(*) FROM started WHERE unread > 0"));
  }

  /** Returns each child's next request that has yet to be answered. */
  private List<Exchange> race(AcpSession root, Agents agents, List<Exchange> steps, String name) {
    for (Exchange step : steps) {
      String file = name + Agents.nameOf(step.request());
      step.call(ToolUse.of("write_file", "path", file, "content", "x"));
    }
    LockSupport.parkNanos((long) (delayNanos * (0.5 + random.nextDouble())));
    new MidturnInbox(root).steer(name, timing);
    agents.next(ROOT).say("ok");
    return CHILDREN.stream().map(child -> awaitSteer(agents, child, name)).toList();
  }

  /** If the call won by far, its step had ended before the steer came. */
  private Exchange awaitSteer(Agents agents, String child, String steer) {
    Exchange next = agents.next(child);
    if (timing.equals("hold") && next.request().delivered(steer).isEmpty()) {
      next.say("ok");
      next = agents.next(child);
      assertThat(next.request().delivered(steer)).as("the steer in %s", child).hasSize(1);
    }
    return next;
  }
}
