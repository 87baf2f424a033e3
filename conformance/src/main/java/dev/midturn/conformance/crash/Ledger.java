package dev.midturn.conformance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.crash.Tally.Count;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.inbox.Fate;
import dev.midturn.conformance.inbox.Inbox;
import dev.midturn.conformance.inbox.Input;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.model.ModelRequest.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What one session was sent, to audit it against. Each input has a mark of its own, and each
 * command appends its mark to one file, so a second run shows.
 */
final class Ledger {
  private static final String FILE = "ran";

  private record Sent(String mark, Input input, Inbox inbox, Call call) {
    boolean isCommand() {
      return input.text().startsWith("!");
    }
  }

  private final Stage stage;
  private final Tally tally;
  private final List<Sent> unaudited = new ArrayList<>();
  private final Map<String, Integer> timesInHistory = new HashMap<>();
  private final AtomicInteger marks = new AtomicInteger();

  Ledger(Stage stage, Tally tally) {
    this.stage = stage;
    this.tally = tally;
  }

  String newMark() {
    return "mark" + marks.incrementAndGet() + "x";
  }

  static String command(String mark) {
    return "echo " + mark + " >> " + FILE + "; sleep 0.02";
  }

  Call send(Inbox inbox, String mark, Input input) {
    Call call = inbox.send(input);
    unaudited.add(new Sent(mark, input, inbox, call));
    return call;
  }

  /** Checks the receipts of a resumed session, and a request that holds its whole history. */
  void audit(MidturnInbox inbox, ModelRequest history) {
    assertThat(inbox.pending()).as("pending input after a resume").isEmpty();
    List<String> ran = stage.read(FILE).lines().toList();
    assertThat(ran).as("commands that ran").doesNotHaveDuplicates();
    for (Sent sent : unaudited) {
      boolean stored = auditReceipt(sent, inbox.status(sent.input()));
      timesInHistory.put(sent.mark(), stored ? 1 : 0);
      if (stored && sent.isCommand()) {
        boolean interrupted =
            mentions(history, sent.mark())
                .toString()
                .toLowerCase(Locale.ROOT)
                .contains("interrupt");
        assertThat(ran.contains(sent.mark()) || interrupted)
            .as("%s ran, or is reported as interrupted", sent.mark())
            .isTrue();
        tally.add(Count.COMMANDS, 1);
        tally.add(Count.INTERRUPTED, interrupted ? 1 : 0);
      }
    }
    unaudited.clear();
    timesInHistory.forEach(
        (mark, times) ->
            assertThat(mentions(history, mark)).as("%s in history", mark).hasSize(times));
  }

  /** Whether the input was stored. One with no answer may have gone either way. */
  private boolean auditReceipt(Sent sent, Fate now) {
    if (sent.call().answered()) {
      boolean accepted = sent.inbox().fate(sent.call()) != Fate.REFUSED;
      assertThat(now)
          .as("the state of %s", sent.mark())
          .isEqualTo(accepted ? Fate.CONSUMED : Fate.REFUSED);
      tally.add(accepted ? Count.ACKNOWLEDGED : Count.NOT_STORED, 1);
    } else {
      assertThat(now).as("the state of %s", sent.mark()).isIn(Fate.CONSUMED, Fate.REFUSED);
      tally.add(now == Fate.CONSUMED ? Count.STORED_UNANSWERED : Count.NOT_STORED, 1);
    }
    return now == Fate.CONSUMED;
  }

  private static List<String> mentions(ModelRequest history, String mark) {
    return history.texts(Role.USER).stream().filter(text -> text.contains(mark)).toList();
  }
}
