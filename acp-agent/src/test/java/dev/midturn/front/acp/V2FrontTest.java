package dev.midturn.front.acp;

import static dev.midturn.front.acp.RawEditor.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.MockedHost;
import dev.midturn.inbox.Input;
import dev.midturn.inbox.Submission;
import dev.midturn.inbox.Timing;
import dev.midturn.port.ApprovalPolicy;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mockito.stubbing.Answer;

/** Version 2 of ACP between a hand-written editor and a real session. */
class V2FrontTest extends MockedHost {
  private static final String HELLO = "{'protocolVersion':2,'info':{'name':'test','version':'1'}}";

  private final CompletableFuture<String> rest = new CompletableFuture<>();
  private RawEditor editor;
  private String id;

  @BeforeEach
  void open() {
    connect();
    id = field(editor.call("session/new", "{'cwd':?}", folder), "sessionId");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'protocolVersion':1}|'protocolVersion':1,'agentCapabilities'",
        "{'protocolVersion':2}|'protocolVersion':1,'agentCapabilities'",
        "{'protocolVersion':7,'info':{'name':'a','version':'1'}}|'protocolVersion':2,'info'",
        "{'protocolVersion':0}|'data':{'requested':0,'supported':[1,2]}",
        "{'protocolVersion':2,'info':{'name':'a'}}|params.info.version is required"
      })
  void initializePicksTheVersion(String params, String answer) {
    assertThat(new RawEditor(host).call("initialize", params)).contains(answer);
  }

  @Test
  void theVersionCanChangeUntilASessionIsOpen() {
    RawEditor other = new RawEditor(host);
    other.call("initialize", "{'protocolVersion':1}");

    assertThat(other.call("initialize", HELLO)).contains("'protocolVersion':2");
    assertThat(other.call("session/load", "{}")).contains("-32601");
    assertThat(editor.call("initialize", "{'protocolVersion':1}")).contains("-32600");
  }

  @Test
  void aBusyPromptSteersAndIsAnsweredWhenItIsInserted() throws Exception {
    begin(says("second"));
    int steer = hold("left", "secret-key");
    int retry = prompt("left", "secret-key");
    assertThat(session().queue().inputs())
        .singleElement()
        .extracting(Input::timing)
        .isEqualTo(Timing.HOLD);
    rest.complete("");
    editor.await("end_turn");

    assertThat(editor.answer(steer)).contains("msg_3");
    assertThat(editor.answer(retry)).contains("msg_3");
    assertThat(editor.heard())
        .containsSubsequence(
            "'running'",
            "'user_message','messageId':'msg_1'",
            "first",
            "'user_message','messageId':'msg_3'",
            "second",
            "'idle'")
        .containsOnlyOnce("left")
        .doesNotContain("secret-key", "Steer waiting");
  }

  @Test
  void aRetryAfterAKillFindsItsMessageOrTakesOverItsInput() throws Exception {
    begin(says("second"));
    hold("left", "k");
    restart();

    assertThat(editor.await("'notice'")).contains("1 input is parked");
    assertThat(editor.answer(prompt("start", "opening"))).contains("msg_1");
    assertThat(session().openTurn()).isEmpty();
    String inserted = field(editor.answer(prompt("left", "k")), "messageId");
    editor.await("end_turn");
    assertThat(session().queue().inputs()).isEmpty();

    restart();
    assertThat(editor.answer(prompt("left", "k"))).contains(inserted);
    assertThat(editor.answer(prompt("right", "k"))).contains("-32602");
    verify(model, times(2)).respond(any(), any(), any());
  }

  @Test
  void aRetryThatFindsItsInputInABacklogIsNotOvertaken() throws Exception {
    begin(saysOnce(rest, "resumed"));
    prompt("one", "1");
    prompt("two", "2");
    editor.call("_midturn/input/list", "{'sessionId':?}", id);
    restart();
    prompt("/queue resume", "r");
    editor.await("resumed");
    int retry = prompt("two", "2");
    int later = prompt("three", "3");
    editor.call("_midturn/input/list", "{'sessionId':?}", id);
    rest.complete("");
    editor.answer(retry);
    editor.answer(later);

    assertThat(editor.heard()).containsSubsequence("'text':'two'}]", "'text':'three'}]");
  }

  @Test
  void aMessageThatWasUndoneIsNotInsertedAgain() throws Exception {
    script(says("done"));
    prompt("start", "k");
    editor.await("end_turn");
    String undo = editor.answer(prompt("/undo", "u"));

    assertThat(editor.answer(prompt("start", "k"))).contains("msg_1");
    assertThat(editor.answer(prompt("/undo", "u"))).contains(field(undo, "messageId"));
    assertThat(editor.heard()).doesNotContain("nothing to undo");
  }

  @Test
  void aCancelHandsHeldPromptsBackAndFreesTheirKeysAndParksTheRest() throws Exception {
    begin(says("again"));
    int held = hold("left", "k");
    int command = prompt("/compact", "c");
    var unused = session().submit(Submission.followUp("outside"));
    editor.notify("session/cancel", "{'sessionId':?}", id);
    editor.await("'stopReason':'cancelled'");

    assertThat(editor.answer(held)).contains("-32800");
    assertThat(editor.answer(command)).contains("-32800");
    assertThat(session().queue().inputs()).extracting(Input::text).containsExactly("outside");
    assertThat(editor.heard()).contains("1 input is parked");
    assertThat(editor.answer(prompt("other words", "k"))).contains("messageId");
  }

  @Test
  void aPromptThatNobodyWaitsForIsParked() throws Exception {
    begin();
    hold("left", "k");
    editor.leave();
    session().cancel();

    assertThat(session().queue().inputs()).singleElement().matches(Input::isParked);
  }

  @Test
  void aFailureIsAStateAndAnErrorForWhatWasHeld() throws Exception {
    script(
        call -> {
          rest.join();
          return fails("status 400").answer(call);
        });
    editor.answer(prompt("start", "opening"));
    await(session(), Event.UserMessage.class);
    verify(model, timeout(TIMEOUT_MILLIS)).respond(any(), any(), any());
    int held = hold("left", "k");
    rest.complete("");

    assertThat(editor.await("'idle'")).contains("'stopReason':'error'", "status 400");
    assertThat(editor.answer(held)).contains("-32603");
    assertThat(session().queue().inputs()).isEmpty();
  }

  @Test
  void aHeldPromptCanBeWithdrawn() throws Exception {
    begin();
    int held = hold("left", "k");
    editor.notify("$/cancel_request", "{'requestId':" + held + "}");

    assertThat(editor.answer(held)).contains("-32800");
    assertThat(session().queue().inputs()).isEmpty();
    assertThat(session().openTurn()).isPresent();
  }

  @Test
  void aCommandThatNeedsAnIdleSessionWaitsAndKeepsItsPlace() throws Exception {
    begin(says("second"));
    int waiting = prompt("/goal status", "g");
    int behind = prompt("next", "n");
    assertThat(editor.answer(prompt("/status", "s"))).contains("cmd_");
    rest.complete("");
    editor.await("second");

    assertThat(editor.answer(waiting)).contains("cmd_");
    assertThat(editor.answer(behind)).contains("msg_3");
    assertThat(editor.heard())
        .containsSubsequence(
            "/status",
            "end_turn",
            "/goal status",
            "'running'",
            "There is no goal",
            "end_turn",
            "next",
            "second");
  }

  @Test
  void aResumeReplaysOnlyIfAskedAndAlwaysGivesTheState() throws Exception {
    script(says("done"));
    prompt("start", "k");
    editor.await("end_turn");

    connect();
    editor.call("session/resume", "{'sessionId':?,'cwd':?}", id, folder);
    assertThat(editor.heard())
        .containsSubsequence("'idle'", "configOptions")
        .doesNotContain("replay_complete", "msg_1");
    assertThat(
            editor.call(
                "session/resume",
                "{'sessionId':?,'cwd':?,'replayFrom':{'type':'last'}}",
                id,
                folder))
        .contains("-32602");
    editor.call(
        "session/resume", "{'sessionId':?,'cwd':?,'replayFrom':{'type':'start'}}", id, folder);
    assertThat(editor.heard())
        .containsSubsequence(
            "msg_1",
            "'agent_message','messageId':'msg_2','content':[]",
            "done",
            "replay_complete",
            "'idle'",
            "configOptions");
  }

  @Test
  void aResumeCanReplayOnlyTheLastMessagesAndSaysIfItLeftSomeOut() throws Exception {
    script(says("done"));
    prompt("start", "k");
    editor.await("end_turn");
    String resume = "{'sessionId':?,'cwd':?,'replayFrom':{'type':'_midturn/last','messages':%d}}";

    connect();
    editor.call("session/resume", resume.formatted(1), id, folder);
    assertThat(editor.heard())
        .containsSubsequence("notice_earlier", "done", "replay_complete")
        .doesNotContain("msg_1");

    connect();
    editor.call("session/resume", resume.formatted(2), id, folder);
    assertThat(editor.heard())
        .containsSubsequence("msg_1", "done")
        .doesNotContain("notice_earlier");
    assertThat(editor.call("session/resume", resume.formatted(0), id, folder)).contains("-32602");
  }

  @Test
  void aSteerWithdrawsAQuestionAndADismissalOnlyDenies() throws Exception {
    toolPrintsAndWaits(new CompletableFuture<>(), new CompletableFuture<>());
    script(callsTheTool(), callsTheTool(), says("done"));
    session().setApproval(ApprovalPolicy.ASK);
    prompt("start", "opening");
    editor.await("session/request_permission");
    prompt("not that", "k");
    editor.respond(
        editor.await("'id':'2','method':'session/request_permission'"),
        "{'outcome':{'outcome':'cancelled'}}");
    editor.await("end_turn");

    assertThat(editor.heard())
        .containsSubsequence(
            "requires_action",
            "request_permission",
            "$/cancel_request",
            "'running'",
            "Held: Work",
            "'cancelled'",
            "not that",
            "requires_action",
            "'failed'",
            "done");
  }

  @Test
  void closingCancelsAndCanBeRepeated() throws Exception {
    begin();
    int held = hold("left", "k");
    String closed = editor.call("session/close", "{'sessionId':?}", id);

    assertThat(editor.answer(held)).contains("-32800");
    assertThat(editor.heard()).containsSubsequence("'stopReason':'cancelled'", closed);
    assertThat(host.inbox(new SessionId(id)).queue().inputs()).isEmpty();
    assertThat(editor.call("session/close", "{'sessionId':?}", id)).contains("'result'");
  }

  @Test
  void aKeyHasOneTo255Characters() throws Exception {
    script(says("done"));

    assertThat(editor.answer(prompt("a", ""))).contains("-32602");
    assertThat(editor.answer(prompt("a", "k".repeat(256)))).contains("-32602");
    assertThat(editor.answer(prompt("a", "😀".repeat(255)))).contains("msg_1");
  }

  @Test
  void signingOutHoldsUntilTheNextSignIn() {
    editor.call("auth/logout", "{}");
    assertThat(editor.call("auth/status", "{}")).contains("'unauthenticated'");
    assertThat(editor.call("session/new", "{'cwd':?}", folder)).contains("-32000");

    editor.call("auth/login", "{'methodId':'setup'}");
    assertThat(editor.call("auth/status", "{}")).contains("'authenticated'");
  }

  /** Opens a turn whose first response goes on until {@link #rest} is known. */
  private void begin() throws ModelException {
    begin(says("unused"));
  }

  private void begin(Answer<Model.Response> second) throws ModelException {
    script(saysOnce(rest, "first"), second);
    editor.answer(prompt("start", "opening"));
    editor.await("first");
  }

  @CanIgnoreReturnValue
  private int prompt(String text, String key) {
    return editor.send(
        "session/prompt",
        "{'sessionId':?,'prompt':[{'type':'text','text':?}],'idempotencyKey':?}",
        id,
        text,
        key);
  }

  /** Prompts the busy session, and returns when that is stored. */
  @CanIgnoreReturnValue
  private int hold(String text, String key) {
    int request = prompt(text, key);
    await(session(), Event.InputChanged.class);
    return request;
  }

  private void restart() {
    killAndRestart();
    connect();
    editor.call("session/resume", "{'sessionId':?,'cwd':?}", id, folder);
  }

  private void connect() {
    editor = new RawEditor(host);
    editor.call("initialize", HELLO);
  }

  private Session session() {
    return host.find(new SessionId(id)).orElseThrow();
  }
}
