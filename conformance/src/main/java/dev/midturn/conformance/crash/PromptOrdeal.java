package dev.midturn.conformance.crash;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.crash.Tally.Count;
import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Frame;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.harness.StoreFile;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;

/** A client of version 2 that knows only ACP: after each kill it sends all its prompts again. */
final class PromptOrdeal extends Ordeal {

  /** The id of each message so far, by its text, which is also its key. */
  private final Map<String, String> inserted = new LinkedHashMap<>();

  private AcpSession session;
  private int marks;

  PromptOrdeal(Stage stage, Launcher midturn, Random random, Tally tally) {
    super(stage, midturn, random, tally);
    session = stage.connect(midturn).initializeV2().newSession();
  }

  @Override
  void endure(int kills) {
    stage.model().agree();
    for (int i = 0; i < kills; i++) {
      Moment moment = random.nextBoolean() ? Moment.PROMPT : Moment.INSERT;
      Map<String, Call> sent = workUntil(moment);
      kill(session.client().process(), moment);
      recover();
      retry(sent);
      audit();
    }
  }

  private Map<String, Call> workUntil(Moment moment) {
    Map<String, Call> sent = new LinkedHashMap<>();
    String opening = mark();
    Supplier<Exchange> held = moment == Moment.INSERT ? hold(opening) : null;
    sent.put(opening, session.prompt(opening, opening));
    Exchange first = held == null ? null : held.get();
    for (int more = random.nextInt(1, 5); more > 0; more--) {
      String steer = mark();
      sent.put(steer, session.prompt(steer, steer));
    }
    if (first != null) {
      new MidturnInbox(session).list(); // Behind the prompts, so they are stored by its answer.
      first.say("ok");
    }
    return sent;
  }

  private void recover() {

    AcpClient client = stage.connect(midturn).initializeV2();
    client.replay(session.id()).result();
    session = client.session(session.id());
    StoreFile.of(stage).assertIntact();
    Map<String, String> replayed = new HashMap<>();
    for (Frame message : session.updates("user_message")) {
      replayed.put(
          message.update().get("content").texts("text").get(0),
          message.update().get("messageId").text());
    }
    assertThat(replayed.entrySet()).as("the replay").containsAll(inserted.entrySet());
    tally.add(Count.PARKED, new MidturnInbox(session).pending().size());
  }

  /** A person may resume the queue before, or after, the client retries. Neither adds a copy. */
  private void retry(Map<String, Call> sent) {
    boolean resumesFirst = random.nextBoolean();
    if (resumesFirst) {
      session.prompt("/queue resume").result();
    }
    Map<String, Call> retries = new LinkedHashMap<>();
    sent.keySet().forEach(mark -> retries.put(mark, session.prompt(mark, mark)));
    retries.forEach(
        (mark, retry) -> {
          String id = retry.result().get("messageId").text();
          Call first = requireNonNull(sent.get(mark));
          if (first.answered()) {
            assertThat(id)
                .as("the id of %s", mark)
                .isEqualTo(first.result().get("messageId").text());
            tally.add(Count.ACKNOWLEDGED, 1);
          }
          inserted.put(mark, id);
        });
    tally.add(Count.RETRIED, retries.size());
    session.awaitIdle(session.awaitEcho(session.prompt("/queue resume")));
  }

  private void audit() {
    String probe = "probe " + ++marks;
    Supplier<Exchange> held = hold(probe);
    Call call = session.prompt(probe);
    Exchange history = held.get();
    history.say("ok");
    session.awaitIdle(session.awaitEcho(call));
    assertThat(history.request().texts(ModelRequest.Role.USER))
        .filteredOn(text -> text.startsWith("mark"))
        .as("each prompt once, in the order it was sent")
        .containsExactlyElementsOf(inserted.keySet());
  }

  private String mark() {
    return "mark" + ++marks + "x";
  }
}
