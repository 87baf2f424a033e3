package dev.midturn.front.acp;

import static dev.midturn.front.acp.RawEditor.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.MockedHost;
import dev.midturn.inbox.Store;
import dev.midturn.inbox.Submission;
import dev.midturn.port.ModelCatalog;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.id.SessionId;
import dev.midturn.session.Event;
import dev.midturn.session.Session;
import dev.midturn.session.SessionHost;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What version 1 offers beyond a turn: titles, modes, notices, attachments and sign-in. */
class V1FeaturesTest extends MockedHost {
  private static final String TAKES_ALL = "{'session':{'notices':{},'compaction':{}}}";

  private RawEditor editor;
  private String id;

  @Test
  void aChosenTitleIsOneLineAndOutlastsTheFirstPrompt() throws Exception {
    script(says("done"));
    open("{}");
    editor.call("session/close", "{'sessionId':?}", id);

    assertThat(rename(id, " My\\n title ")).contains("'title':'My title'");
    assertThat(rename(id, " ")).contains("-32602");
    assertThat(rename("1_1", "x")).contains("-32002");
    editor.call("session/resume", "{'sessionId':?,'cwd':?}", id, folder);
    prompt("start");
    assertThat(editor.call("session/list", "{}")).contains("My title");
    rename(id, "Other");
    assertThat(editor.await("session_info_update")).contains("Other");
  }

  @Test
  void aTitleFromAnotherProcessOutlastsTheFirstPromptToo() throws Exception {
    script(says("done"));
    open("{}");
    store.change(tables -> tables.sessions().setTitle(new SessionId(id), "Theirs"));
    prompt("start");

    assertThat(editor.call("session/list", "{}")).contains("Theirs");
  }

  @Test
  void aRelayIsToldWhichBlocksOfAnEchoHaveMoreAfterThem() throws Exception {
    script(says("done"));
    Session session = newSession();
    editor = new RawEditor(host, new Scope.Served(session.workspace(), true));
    editor.call("initialize", "{'protocolVersion':1}");
    editor.call("session/resume", "{'sessionId':?,'cwd':'/'}", session.id());
    session.send(List.of(new ContentBlock.Text("first"), new ContentBlock.Text("last")));

    assertThat(editor.await("'text':'first'")).contains("'more':true");
    assertThat(editor.await("'text':'last'")).contains("'seq':").doesNotContain("more");
  }

  @Test
  void modesMirrorApproval() {
    open("{}");
    editor.call("session/set_mode", "{'sessionId':?,'modeId':'none'}", id);
    editor.await("current_mode_update");

    assertThat(editor.heard())
        .containsSubsequence(
            "'currentModeId':'all'",
            "'currentValue':'none'",
            "'current_mode_update','currentModeId':'none'");
    assertThat(editor.call("session/set_mode", "{'sessionId':?,'modeId':'x'}", id))
        .contains("-32602", "modeId");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void noticesAndCompactionUpdatesGoOnlyToAClientThatOffersThem(boolean offers) throws Exception {
    script(says("done"), says("summary"));
    open(offers ? TAKES_ALL : "{}");
    prompt("/compact");
    prompt("start");
    prompt("/compact");
    prompt("/queue");

    assertThat(editor.await("nothing to compact"))
        .contains(offers ? "'notice'" : "agent_message_chunk");
    assertThat(editor.await("The queue is empty")).contains("agent_message_chunk");
    assertThat(editor.heard())
        .containsSubsequence(
            offers ? List.of("'in_progress'", "'completed'") : List.of("Compacting", "Compacted"))
        .doesNotContain(offers ? "Compacting" : "compaction_update");
  }

  @Test
  void aCompactionThatFailsSaysSo() throws Exception {
    script(says("done"), fails("status 400"));
    open(TAKES_ALL);
    prompt("start");
    prompt("/compact");

    assertThat(editor.await("'status':'failed'")).contains("compaction_update", "status 400");
  }

  @Test
  void aResumeTellsOfParkedInputAfterItsAnswer() throws Exception {
    script(saysOnce(new CompletableFuture<>(), "first"));
    Session session = newSession();
    session.send("start");
    await(session, Event.TextDelta.class);
    var unused = session.submit(Submission.steer("left"));
    killAndRestart();
    connect("{}");
    String answer = editor.call("session/resume", "{'sessionId':?,'cwd':?}", session.id(), folder);
    editor.await("is parked");

    assertThat(editor.heard()).containsSubsequence(answer, "is parked");
  }

  @Test
  void aCommandRunsWhateverIsAttachedToIt() {
    open("{}");

    assertThat(
            send(
                "{'type':'text','text':'/queue'},{'type':'resource_link','name':'a','uri':'file:///a'}"))
        .contains("end_turn");
    assertThat(editor.heard()).contains("The queue is empty");
  }

  @Test
  void aBlobIsTakenIfItIsTextOrAnImage() throws Exception {
    script(says("done"));
    open("{}");

    assertThat(send(blob("application/pdf", "AAEC/w=="))).contains("-32602", "file:///a");
    send(blob("application/json", "w6k=") + "," + blob("image/png", "AAEC"));
    Event message = await(host.find(new SessionId(id)).orElseThrow(), Event.UserMessage.class);
    assertThat(((Event.UserMessage) message.body()).content())
        .containsExactly(
            new ContentBlock.Resource(
                new ContentBlock.Resource.Contents("file:///a", "application/json", "é", null)),
            new ContentBlock.Image("AAEC", "image/png", "file:///a"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'auth':{'terminal':true}}|'type':'terminal'|-32000",
        "{'_meta':{'terminal-auth':true}}|'type':'terminal'|-32000",
        "{}|'authMethods':[]|-32603"
      })
  void onlyAClientThatCanSignInIsToldTo(String capabilities, String method, String code) {
    try (SessionHost unset =
        new SessionHost(
            mock(Store.class), mock(ModelCatalog.class), workspace -> toolbox, config)) {
      RawEditor client = new RawEditor(unset);

      assertThat(
              client.call(
                  "initialize", "{'protocolVersion':1,'clientCapabilities':" + capabilities + "}"))
          .contains(method);
      assertThat(client.call("auth/status", "{}")).contains("'unauthenticated'");
      assertThat(client.call("session/new", "{'cwd':?}", folder)).contains(code, "midturn setup");
    }
  }

  private void open(String capabilities) {
    connect(capabilities);
    id = field(editor.call("session/new", "{'cwd':?}", folder), "sessionId");
  }

  private void connect(String capabilities) {
    editor = new RawEditor(host);
    editor.call("initialize", "{'protocolVersion':1,'clientCapabilities':" + capabilities + "}");
  }

  @CanIgnoreReturnValue
  private String rename(String session, String title) {
    return editor.call("session/set_title", "{'sessionId':?,'title':?}", session, title);
  }

  private void prompt(String text) {
    send("{'type':'text','text':'" + text + "'}");
  }

  @CanIgnoreReturnValue
  private String send(String blocks) {
    return editor.call("session/prompt", "{'sessionId':?,'prompt':[" + blocks + "]}", id);
  }

  private static String blob(String type, String base64) {
    return "{'type':'resource','resource':{'uri':'file:///a','mimeType':'"
        + type
        + "','blob':'"
        + base64
        + "'}}";
  }
}
