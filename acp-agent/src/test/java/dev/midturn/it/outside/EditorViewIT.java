package dev.midturn.it.outside;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Question;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.support.Node;
import dev.midturn.it.BlackBox;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an editor is shown of input that it did not send. */
class EditorViewIT extends BlackBox {
  @Test
  void aRowGoesFromWaitingToDeliveredDroppedOrParked() {
    AcpSession session = session();
    session.prompt("start");
    Exchange first = model.next();
    midturn("steer", "first words");
    midturn("steer", "--follow-up", "--id", "second", "second words");
    midturn("steer", "--follow-up", "third words");
    List<Node> rows =
        Stream.of("first words", "second words", "third words")
            .map(text -> session.awaitUpdate("tool_call", text).update())
            .toList();
    assertThat(rows)
        .allSatisfy(row -> assertThat(row.get("title").text()).containsIgnoringCase("waiting"));

    midturn("queue", "drop", "second");
    assertRowBecomes(session, rows.get(1), "dropped");
    first.say("ok");
    assertRowBecomes(session, rows.get(0), "delivered");
    model.next();
    session.cancel();
    assertRowBecomes(session, rows.get(2), "parked");
    assertThat(session.echoes()).containsExactly("first words");
  }

  @Test
  void aClientThatAskedForQueueUpdatesGetsThoseAndNoRow() {
    Node meta = Node.object("midturn", Node.object("queueUpdates", true));
    AcpClient client =
        stage.connect(Midturn.acp()).initialize("clientCapabilities", Node.object("_meta", meta));
    AcpSession session = client.newSession();
    session.prompt("start");
    Exchange first = model.next();

    midturn("steer", "S1");
    client
        .frames()
        .await(
            "a queue update", frame -> frame.params().get("steering").texts("text").contains("S1"));
    first.say("ok");
    session.awaitUpdate("user_message_chunk", "S1");
    assertThat(session.updates("tool_call")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"zed", "emacs"})
  void messagesInARowAreKeptApartForZedOnly(String editor) {
    AcpSession session = sessionIn(editor);
    session.prompt("start");
    Exchange first = model.next();
    List.of("S1", "S2").forEach(new MidturnInbox(session)::steer);
    first.say("ok");

    session.awaitUpdate("user_message_chunk", "S2");
    assertThat(String.join("", session.echoes()))
        .endsWith(editor.equals("zed") ? "S1\n\nS2" : "S1S2");
    assertThat(model.next().shape()).endsWith("user:S1", "user:S2");
  }

  /** Zed cannot unfold the output of a row whose kind is still "execute". */
  @ParameterizedTest
  @CsvSource({"zed, other", "emacs, execute"})
  void aCommandIsApprovedAsOneAndThenChangesKindForZedOnly(String editor, String lastKind) {
    AcpSession session = sessionIn(editor);
    session.client().holdQuestions();
    Call turn = session.prompt("!echo out");
    Question question = session.client().nextQuestion();
    assertThat(question.toolCall().get("kind").text()).isEqualTo("execute");
    question.allow();
    turn.result();

    assertThat(session.updates("tool_call", "tool_call_update"))
        .map(row -> row.update().get("kind"))
        .filteredOn(Node::exists)
        .map(Node::text)
        .startsWith("execute")
        .endsWith(lastKind);
  }

  private AcpSession sessionIn(String editor) {
    return stage
        .connect(Midturn.acp())
        .initialize("clientInfo", Node.object("name", editor, "version", "1"))
        .newSession();
  }

  private static void assertRowBecomes(AcpSession session, Node row, String state) {
    assertThat(session.awaitUpdate("tool_call_update", state).update().get("toolCallId"))
        .isEqualTo(row.get("toolCallId"));
  }
}
