package dev.midturn.conformance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.crash.Tally.Count;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.model.ModelRequest.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * One session that is killed again and again while it compacts, with steers that the model has not
 * answered.
 */
final class CompactionOrdeal extends Ordeal {
  /** More than any context window, so the next request is due a summary. */
  private static final long FULL = 100_000_000;

  private final List<String> acknowledged = new ArrayList<>();
  private volatile boolean recovering;
  private AcpSession session;

  CompactionOrdeal(Stage stage, Launcher midturn, Random random, Tally tally) {
    super(stage, midturn, random, tally);
    session = stage.connect(midturn).initialize().newSession();
  }

  @Override
  void endure(int kills) {
    stage.model().script(request -> recovering, exchange -> exchange.say("ok"));
    for (int round = 0; round < kills; round++) {
      int first = acknowledged.size();
      compact(round);
      session = killAndLoad(session, Moment.COMPACTION);
      recover(acknowledged.subList(first, acknowledged.size()));
    }
  }

  /**
   * Some steers are in history when the summary is asked for, and some arrive while it is written.
   */
  private void compact(int round) {
    recovering = false;
    String prompt = "prompt " + round;
    session.prompt(prompt);
    Exchange response = next(request -> request.last().text().equals(prompt));
    steer(1 + random.nextInt(3));
    response.usage(FULL, 1).say("ok");
    Exchange summary = next(request -> request.tools().isEmpty());
    steer(random.nextInt(3));
    if (random.nextInt(4) > 0) {
      summary.say("A summary that mentions no steer.");
    }
  }

  private void steer(int count) {
    for (int i = 0; i < count; i++) {
      String mark = "mark" + acknowledged.size() + "x";
      new MidturnInbox(session).steer(mark);
      acknowledged.add(mark);
      tally.add(Count.ACKNOWLEDGED, 1);
    }
  }

  private void recover(List<String> unanswered) {

    int before = stage.model().requests().size();
    recovering = true;
    assertThat(session.prompt("/queue resume").stopReason()).isEqualTo("end_turn");

    List<ModelRequest> all = stage.model().requests();
    List<ModelRequest> answered = all.subList(before, all.size());
    for (String mark : unanswered) {
      assertThat(answered)
          .as("an answered request with %s as a message of its own, once", mark)
          .anyMatch(request -> Collections.frequency(request.texts(Role.USER), mark) == 1);
    }
    assertThat(answered)
        .anyMatch(request -> request.allText().contains("replaced by this summary"));
    assertThat(session.echoes())
        .filteredOn(text -> text.startsWith("mark"))
        .as("the steers in history")
        .isEqualTo(acknowledged);
  }
}
