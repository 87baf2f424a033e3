package dev.midturn.conformance.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Agents;
import dev.midturn.conformance.model.Exchange;
import java.util.ArrayList;
import java.util.List;

/** What eight child agents cost, beside a session of the same process that has none. */
final class TreeCosts {
  private static final int CHILDREN = 8;
  private static final int STEERS = 100;

  private final Agents agents;
  private final AcpClient client;
  private final Samples samples;

  TreeCosts(Stage stage, Samples samples) {
    this.agents = new Agents(stage.model());
    this.client = stage.connect(Midturn.acp("--max-requests", "10000")).initialize();
    this.samples = samples;
  }

  void measure() {
    AcpSession plain = client.newSession();
    AcpSession root = client.newSession();
    plain.prompt("plain");
    root.prompt("root");
    List<Exchange> alone = List.of(agents.next("plain"));
    Exchange first = agents.next("root");
    double before = Samples.megabytesOf(client.process());
    List<Exchange> tree = startChildren(first);
    samples.add(Quantity.TREE_MEMORY, Samples.megabytesOf(client.process()) - before);
    for (int i = 0; i < STEERS; i++) {
      alone = steer(plain, alone, "steer " + i, Quantity.PLAIN_RECEIPT);
      tree = steer(root, tree, "steer " + i, Quantity.TREE_RECEIPT);
    }
  }

  /** Returns the open request of each agent of the tree. */
  private List<Exchange> startChildren(Exchange first) {
    List<Exchange> open = new ArrayList<>();
    Exchange step = first;
    for (int i = 0; i < CHILDREN; i++) {
      long called = System.nanoTime();
      step.call(Agents.start("child" + i));
      Exchange child = agents.next("child" + i);
      samples.addSpan(
          i == 0 ? Quantity.FIRST_CHILD : Quantity.LATER_CHILD, called, child.arrivedNanos());
      open.add(child);
      step = agents.next("root");
    }
    open.add(step);
    return open;
  }

  private List<Exchange> steer(
      AcpSession session, List<Exchange> open, String text, Quantity quantity) {
    Call steer = new MidturnInbox(session).send(text, "timing", "hold");
    steer.result();
    samples.add(quantity, steer.took());
    open.forEach(step -> step.say("ok"));
    List<Exchange> next =
        open.stream().map(step -> agents.next(Agents.nameOf(step.request()))).toList();
    assertThat(next).allSatisfy(step -> assertThat(step.request().delivered(text)).hasSize(1));
    return next;
  }
}
