package dev.midturn.conformance.crash;

import static java.util.stream.Collectors.joining;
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
import dev.midturn.conformance.network.CuttingProxy;
import dev.midturn.conformance.network.Served;
import dev.midturn.conformance.network.Subscriber;
import dev.midturn.conformance.support.Node;
import dev.midturn.conformance.support.Wait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * A server with several sessions, each followed by two editors and an event stream through a proxy
 * that cuts and silences links. It is killed again and again.
 */
final class ServerOrdeal extends Ordeal {
  private static final int SESSIONS = 3;
  private static final int CUTS_PER_KILL = 10;
  private static final int TRANSFERS_PER_CUT = 12;
  private static final int KILLS_PER_SILENCE = 20;
  private static final String FILE = "ran";

  /** {@code session} is as the sender sees it. */
  private record Sent(AcpSession session, String mark, Call call) {}

  private final CuttingProxy proxy;
  private final List<AcpClient> editors = new ArrayList<>();
  private final AcpClient auditor;
  private final Map<String, StreamWatcher> streams = new LinkedHashMap<>();
  private final Map<String, Call> turns = new HashMap<>();
  private final List<Sent> unaudited = new ArrayList<>();
  private final AtomicInteger marks = new AtomicInteger();
  private Served server;

  ServerOrdeal(Stage stage, Launcher midturn, Random random, Tally tally) {
    super(stage, midturn, random, tally);
    stage.model().script(request -> true, this::answer);
    server = new Served(stage);
    proxy = new CuttingProxy(server.port);
    auditor = server.editor("ws://");
    for (int i = 0; i < 2; i++) {
      editors.add(stage.connect(Served.connecting("ws://", proxy.port())).initialize());
    }
    for (int i = 0; i < SESSIONS; i++) {
      String id = editors.get(0).newSession().id();
      editors.get(1).load(id);
      streams.put(
          id,
          new StreamWatcher(
              new Subscriber(proxy.port(), server.token(), "/v2/sessions/" + id + "/events", -1)));
    }
  }

  @Override
  void endure(int kills) {
    try (proxy) {
      for (int i = 0; i < kills; i++) {
        work();
        kill(server.process, Moment.SERVING);
        proxy.cutBy(passing -> OptionalInt.empty());
        server = new Served(stage, "--port", String.valueOf(server.port));
        recover();
        audit();
      }
    } finally {
      streams.values().forEach(StreamWatcher::close);
    }
    tally.add(Count.CUTS, proxy.cuts.size());
  }

  /** The scripted model streams words that occur nowhere else, and now and then runs a command. */
  private void answer(Exchange exchange) {
    int mark = marks.incrementAndGet();
    for (int word = 0; word < 6; word++) {
      exchange.stream("<" + mark + "." + word + ">");
      LockSupport.parkNanos(4_000_000);
    }
    if (mark % 4 == 0) {
      exchange.run("echo " + mark + " >> " + FILE);
    } else {
      exchange.say(".");
    }
  }

  /**
   * Prompts and steers until enough has been cut. A prompt that fails meanwhile has noticed a cut.
   */
  private void work() {
    Random knife = new Random(random.nextLong());
    int enough = proxy.cuts.size() + CUTS_PER_KILL;
    proxy.cutBy(
        passing ->
            knife.nextInt(TRANSFERS_PER_CUT) == 0
                ? OptionalInt.of(knife.nextInt(passing.length()))
                : OptionalInt.empty());
    boolean silence = random.nextInt(KILLS_PER_SILENCE) == 0;
    List<String> ids = List.copyOf(streams.keySet());
    while (proxy.cuts.size() < enough) {
      int editor = random.nextInt(editors.size());
      AcpSession session = editors.get(editor).session(ids.get(random.nextInt(ids.size())));
      Call turn = turns.get(session.id());
      if (turn == null || turn.answered()) {
        if (turn != null) {
          assertThat(turn.stopReason()).isEqualTo("end_turn");
        }
        turns.put(session.id(), session.prompt("prompt of editor " + editor));
      }
      if (silence && proxy.silenceAll()) {
        tally.add(Count.SILENCES, 1);
      }
      String mark = "mark" + marks.incrementAndGet() + "x";
      String mode = random.nextBoolean() ? "steer" : "follow_up";
      Call steer = new MidturnInbox(session).send(mark, "inputId", mark, "mode", mode);
      unaudited.add(new Sent(session, mark, steer));
      if (silence || random.nextInt(3) == 0) {
        assertThat(steer.failed() && steer.errorCode() != -32000)
            .as("a cut fails no request: %s", steer.response().line())
            .isFalse();
      }
      silence = false;
      LockSupport.parkNanos(random.nextInt(10_000_000));
    }
  }

  /** Lets what was on its way end, and delivers what the kill has parked. */
  private void recover() {
    unaudited.forEach(sent -> sent.call().response());
    turns.values().forEach(Call::response);
    turns.clear();
    List<Call> resumes = new ArrayList<>();
    for (String id : streams.keySet()) {
      editors.forEach(editor -> catchUp(editor.session(id)));
      resumes.add(editors.get(random.nextInt(editors.size())).session(id).prompt("/queue resume"));
    }
    resumes.forEach(resume -> assertThat(resume.stopReason()).isEqualTo("end_turn"));
  }

  /**
   * An answer comes after all the updates before it. The first try may go to the server that was
   * killed.
   */
  private static void catchUp(AcpSession session) {
    Wait.until(
        "an editor to be connected again", () -> !session.call("_midturn/input/list").failed());
  }

  private void audit() {
    StoreFile.of(stage).assertIntact();
    assertThat(stage.read(FILE).lines()).as("commands that ran").doesNotHaveDuplicates();
    for (String id : streams.keySet()) {
      List<Node> stored = stored(id);
      auditInput(id, String.join("", transcript(stored, -1)));
      for (int editor = 0; editor < editors.size(); editor++) {
        AcpSession session = editors.get(editor).session(id);
        catchUp(session);
        assertThat(String.join("", transcript(updates(session, 0), editor)))
            .as("the transcript of editor %d", editor)
            .isEqualTo(String.join("", transcript(stored, editor)));
      }
      long lastId = server.get("/v2/sessions/" + id).expect(200).get("lastSeq").number();
      assertThat(streams.get(id).textThrough(lastId))
          .as("the text of an event stream")
          .isEqualTo(
              transcript(stored, -1).stream()
                  .filter(piece -> !piece.startsWith("["))
                  .collect(joining()));
      tally.add(Count.TRANSCRIPTS, editors.size() + 1);
    }
    unaudited.clear();
  }

  private void auditInput(String id, String stored) {
    for (Sent sent : unaudited.stream().filter(it -> it.session().id().equals(id)).toList()) {
      Call receipt = sent.session().call("_midturn/input/status", "inputId", sent.mark());
      boolean consumed = !receipt.failed() && receipt.result().get("state").is("consumed");
      assertThat(consumed || receipt.failed()).as("%s is still pending", sent.mark()).isTrue();
      assertThat(stored.split(sent.mark(), -1))
          .as("%s in history", sent.mark())
          .hasSize(consumed ? 2 : 1);
      if (sent.call().failed()
          && sent.call().errorCode() != -32000) { // The kill came before its answer.
        tally.add(consumed ? Count.STORED_UNANSWERED : Count.NOT_STORED, 1);
      } else {
        assertThat(consumed)
            .as("whether %s was consumed", sent.mark())
            .isEqualTo(!sent.call().failed());
        tally.add(consumed ? Count.ACKNOWLEDGED : Count.NOT_STORED, 1);
      }
    }
  }

  /** What a fresh load shows, over a link that is never cut. */
  private List<Node> stored(String id) {
    Wait.until(
        "the auditor to be connected again",
        () -> !auditor.request("session/list", Node.object()).failed());
    int from = auditor.frames().size();
    AcpSession session = auditor.load(id);
    session.call("session/close").result();
    return updates(session, from);
  }

  private static List<Node> updates(AcpSession session, int from) {
    return session.updates("user_message_chunk", "agent_message_chunk", "tool_call_update").stream()
        .filter(frame -> frame.index() >= from)
        .map(Frame::update)
        .toList();
  }

  /**
   * The messages and the ends of tool calls, without notices and the prompts that {@code editor}
   * has drawn itself.
   */
  private static List<String> transcript(List<Node> updates, int editor) {
    List<String> pieces = new ArrayList<>();
    for (Node update : updates) {
      String text = update.get("content", "text").textOr("");
      String call = update.get("toolCallId").textOr("");
      Node status = update.get("status");
      if (update.get("sessionUpdate").is("user_message_chunk")
          && !text.equals("prompt of editor " + editor)) {
        pieces.add("[" + text + "]");
      } else if (update.get("sessionUpdate").is("agent_message_chunk")
          && !update.get("messageId").text().startsWith("notice_")) {
        pieces.add(text);
      } else if (call.startsWith("call_") && (status.is("completed") || status.is("failed"))) {
        pieces.add("[" + call + " " + status.text() + "]");
      }
    }
    return pieces;
  }
}
