package dev.midturn.conformance.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.crash.Tally.Count;
import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Frame;
import dev.midturn.conformance.harness.Launcher;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.harness.StoreFile;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.support.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Three processes share a session. After each kill the survivors retry every prompt. */
final class GuestOrdeal extends Ordeal {
  private static final int PROCESSES = 3;
  private static final String CALLS = "calls.txt";

  private final String sessionId;
  private final List<AcpSession> members = new ArrayList<>();
  private final List<String> marks = new ArrayList<>();
  private final AtomicInteger answers = new AtomicInteger();
  private final AcpClient reader;
  private AcpSession owner;

  GuestOrdeal(Stage stage, Launcher midturn, Random random, Tally tally) {
    super(stage, midturn, random, tally);
    owner = stage.connect(midturn).initializeV2().newSession();
    reader = stage.connect(midturn).initializeV2();
    sessionId = owner.id();
    members.add(owner);
  }

  @Override
  void endure(int kills) {
    stage.model().script(request -> true, this::answer);
    while (members.size() < PROCESSES) {
      members.add(join());
    }
    for (int i = 0; i < kills; i++) {
      Map<String, Call> sent = sendFromAll();
      boolean ownerless = killOne();
      AcpSession sender = anyMember();
      if (ownerless && random.nextBoolean()) {
        owner = sender;
        retry(sent, sender);
        members.add(join());
      } else {
        AcpSession newcomer = join();
        members.add(newcomer);
        owner = ownerless ? newcomer : owner;
        retry(sent, sender);
      }
      audit();
    }
  }

  private AcpSession join() {
    return stage.connect(midturn).initializeV2().join(sessionId);
  }

  private AcpSession anyMember() {
    return members.get(random.nextInt(members.size()));
  }

  private Map<String, Call> sendFromAll() {
    Map<String, Call> sent = new LinkedHashMap<>();
    for (int left = random.nextInt(2, 6); left > 0; left--) {
      String mark = "mark" + marks.size() + "x";
      marks.add(mark);
      sent.put(mark, anyMember().prompt(mark, mark));
    }
    return sent;
  }

  /** Returns whether it was the owner. */
  private boolean killOne() {
    AcpSession victim =
        random.nextBoolean()
            ? owner
            : members.stream().filter(member -> !member.equals(owner)).findFirst().orElseThrow();
    Moment moment = victim.equals(owner) ? Moment.OWNER : Moment.GUEST;
    kill(victim.client().process(), moment);
    members.remove(victim);

    StoreFile.of(stage).assertIntact();
    return moment == Moment.OWNER;
  }

  private void retry(Map<String, Call> sent, AcpSession sender) {
    sent.forEach(
        (mark, first) -> {
          Node id = sender.prompt(mark, mark).result().get("messageId");
          if (first.answered() && !first.failed()) {
            assertThat(id).as("the id of %s", mark).isEqualTo(first.result().get("messageId"));
            tally.add(Count.ACKNOWLEDGED, 1);
          }
        });
    tally.add(Count.RETRIED, sent.size());
  }

  private void audit() {
    Call probe = anyMember().prompt("probe");
    members.forEach(member -> member.awaitIdle(member.awaitEcho(probe)));
    assertThat(stage.model().lastRequest().texts(ModelRequest.Role.USER))
        .filteredOn(text -> text.startsWith("mark"))
        .as("each prompt once")
        .containsExactlyInAnyOrderElementsOf(marks);
    assertThat(stage.read(CALLS).lines()).as("the calls that ran").doesNotHaveDuplicates();
    int before = reader.frames().size();
    AcpSession replay = reader.join(sessionId);
    replay.call("session/close").result();
    List<String> stored = transcript(replay, before);
    for (AcpSession member : members) {
      assertThat(transcript(member, 0))
          .as("a transcript, against the stored one")
          .containsExactlyElementsOf(stored);
      tally.add(Count.TRANSCRIPTS, 1);
    }
  }

  /**
   * The messages and calls as a client would show them, without notices and rows for waiting input.
   */
  private static List<String> transcript(AcpSession member, int firstFrame) {
    Map<String, String> shown = new LinkedHashMap<>();
    for (Frame frame :
        member.updates(
            "user_message", "agent_message", "agent_message_chunk", "tool_call_update")) {
      if (frame.index() < firstFrame) {
        continue;
      }
      Node update = frame.update();
      String id = update.get("messageId").textOr(update.get("toolCallId").textOr(""));
      if (update.get("sessionUpdate").is("agent_message_chunk")) {
        shown.merge(id, update.get("content", "text").text(), String::concat);
      } else if (update.get("messageId").exists()) {
        shown.put(id, String.join("", update.get("content").texts("text")));
      } else if (update.get("status").exists()) {
        shown.put(id, update.get("status").text());
      }
    }
    return shown.entrySet().stream()
        .filter(entry -> !entry.getKey().matches("(notice|input)_.*"))
        .map(Object::toString)
        .toList();
  }

  private void answer(Exchange exchange) {
    int number = answers.incrementAndGet();
    exchange.stream("answer " + number + " ", 3);
    if (exchange.request().last().text().startsWith("mark") && number % 2 == 0) {
      exchange.run("echo " + number + " >> " + CALLS);
    } else {
      exchange.say("ok");
    }
  }
}
