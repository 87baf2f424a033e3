package dev.midturn.conformance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.crash.Tally.Count;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.harness.StoreFile;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Agents;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.model.ModelRequest.Role;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.conformance.support.Log;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * One root that is killed again and again while a tree works below it. In each round it starts
 * three children, the last of which starts one more, and each of those runs a command and answers.
 */
final class TreeOrdeal extends Ordeal {
  private static final String ROOT = "first";

  /** A steer, and the session that it was sent to. */
  private record Sent(String mark, String session, Call call) {}

  /** The number of the round whose children may make requests. */
  private volatile int round;

  private final Log<String> revived = new Log<>();
  private AcpSession root;

  TreeOrdeal(Stage stage, Launcher midturn, Random random, Tally tally) {
    super(stage, midturn, random, tally);
    root = stage.connect(midturn).initializeWithChildren().newSession();
  }

  @Override
  void endure(int kills) {
    stage.model().script(request -> true, this::answer);
    root.ask(ROOT);
    for (int i = 1; i <= kills; i++) {
      round = i;
      Moment moment = random.nextInt(3) == 0 ? Moment.SPAWN : Moment.TREE;
      root.prompt("round " + i);
      List<Sent> steers = moment == Moment.TREE ? steer(i) : List.of();
      kill(root.client().process(), moment);
      audit(i, steers);
    }
    assertThat(revived.all()).as("children that went on after their kill").isEmpty();
  }

  private void answer(Exchange exchange) {
    ModelRequest request = exchange.request();
    String name = Agents.nameOf(request);
    boolean firstStep = request.texts(Role.ASSISTANT).isEmpty();
    if (name.equals(ROOT)) {
      answerAsRoot(exchange);
    } else if (!name.startsWith("task" + round + "x")) {
      revived.add(name);
    } else if (firstStep && name.endsWith("c")) {
      exchange.call(Agents.start(name + "d"));
    } else if (firstStep) {
      exchange.stream("working").run(Ledger.command(name));
    } else {
      exchange.say("answer of " + name + ".");
    }
  }

  private void answerAsRoot(Exchange exchange) {
    if (exchange.request().last().text().equals("round " + round)) {
      exchange.call(
          Stream.of("a", "b", "c")
              .map(letter -> Agents.start("task" + round + "x" + letter))
              .toArray(ToolUse[]::new));
    } else {
      exchange.say("ok");
    }
  }

  private List<Sent> steer(int number) {
    List<Sent> sent = new ArrayList<>();
    for (AcpSession target : List.of(root.child("task" + number + "xa"), root)) {
      String mark = "mark" + number + "x" + sent.size();
      Call call = new MidturnInbox(target).send(mark, "timing", "hold");
      sent.add(new Sent(mark, target.id(), call));
      LockSupport.parkNanos(random.nextInt(100_000_000));
    }
    return sent;
  }

  private void audit(int number, List<Sent> steers) {
    root = stage.connect(midturn).initializeWithChildren().load(root.id());
    StoreFile.of(stage).assertIntact();
    root.ask("/queue resume");
    int before = stage.model().requests().size();
    root.ask("probe");
    ModelRequest history =
        stage.model().requests().stream()
            .skip(before)
            .filter(request -> request.last().text().equals("probe"))
            .findFirst()
            .orElseThrow();

    assertThat(stage.read("ran").lines()).as("commands that ran").doesNotHaveDuplicates();
    assertThat(new MidturnInbox(root).pending()).as("pending input after a resume").isEmpty();
    String stored = "SELECT count(*) FROM child WHERE ";
    assertThat(StoreFile.of(stage).run(stored + "stage <> 'REPORTED'"))
        .as("children that are not reported")
        .isEqualTo("0");
    for (String letter : List.of("a", "b", "c")) {
      String title = "task" + number + "x" + letter;
      auditReport(history, title, StoreFile.of(stage).run(stored + "title = '" + title + "'"));
    }
    steers.forEach(steer -> auditSteer(history, steer));
  }

  private void auditReport(ModelRequest history, String title, String timesStarted) {
    List<String> reports =
        history.texts(Role.USER).stream().filter(text -> text.contains("“" + title + "”")).toList();
    assertThat(timesStarted).as("the starts of %s", title).isIn("0", "1");
    assertThat(reports).as("the reports of %s", title).hasSize(Integer.parseInt(timesStarted));
    for (String report : reports) {
      boolean interrupted = report.contains("interrupted");
      assertThat(interrupted || report.contains("answer of " + title + ".")).as(report).isTrue();
      tally.add(Count.REPORTS, 1);
      tally.add(Count.CUT_SHORT, interrupted ? 1 : 0);
    }
  }

  /** One with no answer may have gone either way, but not both. */
  private void auditSteer(ModelRequest history, Sent steer) {
    int inRoot = history.delivered(steer.mark()).size();
    boolean toChild = !steer.session().equals(root.id());
    int inChild =
        toChild
            ? Collections.frequency(root.client().session(steer.session()).echoes(), steer.mark())
            : 0;
    if (steer.call().answered()) {
      assertThat(inRoot + inChild)
          .as("%s in a history", steer.mark())
          .isEqualTo(steer.call().failed() ? 0 : 1);
      tally.add(steer.call().failed() ? Count.NOT_STORED : Count.ACKNOWLEDGED, 1);
    } else {
      assertThat(inRoot + inChild).as("%s in a history", steer.mark()).isLessThan(2);
    }
    if (inChild == 1) {
      assertThat(history.allText()).as("the report of what the child read").contains(steer.mark());
    }
    tally.add(Count.FORWARDED, toChild ? inRoot : 0);
  }
}
