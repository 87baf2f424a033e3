package dev.midturn.tool.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.Tool;
import dev.midturn.port.Workspace;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.tool.ToolFixture;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing that a server says is dropped, and nothing that it does breaks a session. */
class HttpServerTest extends ToolFixture {
  private static final String TOOL = "mcp__web__t";

  private final ScriptedHttpServer server = new ScriptedHttpServer();

  @AfterEach
  void stopServer() {
    server.close();
  }

  /** ↓ stands for a line feed, and ' for a double quote. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'content':[{'type':'text','text':'Found 1 order.'}],'structuredContent':{'id':7,'note':null}|Found 1 order.↓{'id':7,'note':null}
          'content':[{'type':'text','text':'[ 1 ]'}],'structuredContent':[1]|[ 1 ]
          'structuredContent':{'id':12345678901234567890}|{'id':12345678901234567890}
          'content':[{'type':'resource','resource':{'uri':'a:b','text':'words'}}]|a:b:↓words
          'content':[{'type':'resource','resource':{'uri':'a:b','blob':'d29yZHM='}}]|a:b:↓words
          'content':[{'type':'audio','mimeType':'audio/wav','data':'AAAA'}]|[3 bytes of audio/wav, which a model cannot be given.]
          'content':[{'type':'image','mimeType':'image/png','data':'?'}]|{'type':'image','mimeType':'image/png','data':'?'}
          'content':[{'type':'chart','x':[1]},{'type':'text','text':'more'}]|{'type':'chart','x':[1]}↓more
          'content':[]|[No output.]
          """)
  void everyPartOfAResultReachesTheModel(String fields, String text) throws Exception {
    server.callAnswer = "\"result\":{" + fields.replace('\'', '"') + "}";
    connect(server.address());

    assertThat(run(TOOL)).isEqualTo(text.replace('\'', '"').replace('↓', '\n'));
  }

  @Test
  void imagesInstructionsSchemasAndErrorDataArePassedOn() throws Exception {
    String schema = "{\"properties\":{\"a\":{\"type\":\"array\",\"default\":null}}}";
    server.instructions = "Search before you order.";
    server.page =
        number -> "{\"tools\":[{\"name\":5},{\"name\":\"t\",\"inputSchema\":" + schema + "}]}";
    server.callAnswer =
        "\"result\":{\"content\":[{\"type\":\"image\",\"mimeType\":\"image/png\",\"data\":\"AAAA\"}]}";
    workspace = new Workspace(root, List.of(server.address()), null, null);
    awaitNotice("a tool that is left out");

    assertThat(equip().systemPrompt()).contains("Search before you order.");
    assertThat(tool(TOOL).spec().parameters()).isEqualTo(schema);
    assertThat(prepare(TOOL).run(context).images())
        .containsExactly(new ContentBlock.Image("AAAA", "image/png", null));
    server.callAnswer = "\"error\":{\"code\":1,\"message\":\"Invalid\",\"data\":\"id is missing\"}";
    assertThatThrownBy(() -> run(TOOL)).hasMessageContainingAll("Invalid", "id is missing");
  }

  @Test
  void aLongResultIsReadInPartsThatAddUp() throws Exception {
    String text = "x" + "😀é".repeat(40_000);
    server.callAnswer = "\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"" + text + "\"}]}";
    connect(server.address());

    Matcher more = Pattern.compile("\n\\[.*id 1, offset (\\d+).]$").matcher("");
    StringBuilder read = new StringBuilder();
    String part = run(TOOL);
    while (more.reset(part).find()) {
      read.append(part, 0, more.start());
      part = run("read_result", "id", 1, "offset", Integer.parseInt(more.group(1)));
    }
    assertThat(read + part).isEqualTo(text);
    assertThat(server.count("tools/call")).isOne();
  }

  @ParameterizedTest
  @CsvSource({"more, 2", "page%s, 100"})
  void endlessPagingEndsAndWhatWasListedWorks(String cursor, int requests) throws Exception {
    server.page =
        number ->
            "{\"tools\":[{\"name\":\"t\"}],\"nextCursor\":\"" + cursor.formatted(number) + "\"}";
    workspace = new Workspace(root, List.of(server.address()), null, null);
    awaitNotice("does not stop listing tools. The first 1 are used.");

    assertThat(run(TOOL)).isEqualTo("ok");
    assertThat(server.count("tools/list")).isEqualTo(requests);
  }

  /** The second page either goes on after the empty cursor, or starts over. */
  @ParameterizedTest
  @ValueSource(strings = {"", ",\"nextCursor\":\"\""})
  void anEmptyCursorIsFollowedOnce(String secondCursor) throws Exception {
    server.page =
        number ->
            number == 1
                ? "{\"tools\":[{\"name\":\"a\"}],\"nextCursor\":\"\"}"
                : "{\"tools\":[{\"name\":\"t\"}]" + secondCursor + "}";
    connect(server.address());
    assertThat(run(TOOL)).isEqualTo("ok");
    assertThat(server.count("tools/list")).isEqualTo(2);
    assertThat(notices).noneMatch(notice -> notice.contains("listing"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"${DOCS_TOKEN}", "${env:DOCS_TOKEN}", "$DOCS_TOKEN", "${UNSET:-t0$1ken}"})
  void aVariableInTheConfigFileIsFilledIn(String placeholder) throws Exception {
    env.put("DOCS_TOKEN", "t0$1ken");
    env.put("DOCS_URL", ((McpServer.Http) server.address()).url());
    Files.writeString(
        Files.createDirectory(outside.resolve("home")).resolve("config"),
        "[mcp web]\nurl = ${DOCS_URL}\nheader = Authorization: Bearer " + placeholder);
    awaitMcpTools();
    assertThat(server.authorization).isEqualTo("Bearer t0$1ken");
  }

  /** A model key counts as not set, unless it is the user's own config file that names it. */
  @ParameterizedTest
  @ValueSource(strings = {"UNSET", "OPENAI_API_KEY"})
  void aVariableThatIsNotSetIsNamedAndNothingIsSent(String name) {
    env.put("OPENAI_API_KEY", "sk-0123456789");
    McpServer named =
        new McpServer.Http(
            "web",
            ((McpServer.Http) server.address()).url(),
            List.of(new McpServer.Variable("Authorization", "Bearer ${" + name + "}")));
    workspace = new Workspace(root, List.of(named), null, null);
    awaitNotice("its header Authorization needs the variable " + name + ", which is not set.");
    assertThat(server.accepted).isEmpty();
  }

  @Test
  void aListThatAlwaysChangesIsFetchedOnceATurn() throws Exception {
    server.announcesChange = true;
    server.page = number -> "{\"tools\":[{\"name\":\"v" + number + "\"}]}";
    connect(server.address());
    int fetched = server.count("tools/list");

    assertThat(equip().tools())
        .extracting(Tool::spec)
        .anyMatch(spec -> spec.name().equals("mcp__web__v" + (fetched + 1)));
    assertThat(server.count("tools/list")).isEqualTo(fetched + 1);
  }

  @ParameterizedTest
  @ValueSource(ints = {404, 400})
  void aServerWithNoRouteForGetWorks(int getStatus) throws Exception {
    server.getStatus = getStatus;
    connect(server.address());
    assertThat(run(TOOL) + run(TOOL)).isEqualTo("okok");
    assertThat(server.count("initialize")).isOne();
  }

  @Test
  void anExpiredSessionIsRenewedWithinTheCallWhichRunsOnce() throws Exception {
    connect(server.address());
    assertThat(run(TOOL)).isEqualTo("ok");

    server.session.incrementAndGet();

    assertThat(run(TOOL)).isEqualTo("ok");
    assertThat(server.count("initialize")).isEqualTo(2);
    assertThat(server.count("tools/call")).isEqualTo(2);
  }

  @Test
  void aStreamThatEndsBeforeItsAnswerIsResumedAndTheCallRunsOnce() throws Exception {
    connect(server.address());
    server.answersOnResume = true;

    assertThat(run(TOOL)).isEqualTo("ok");
    assertThat(server.count("tools/call")).isOne();
  }

  @Test
  void closingEndsTheServersSession() throws Exception {
    connect(server.address());

    closeToolbox();

    assertThat(server.deleted.get()).isEqualTo("0");
  }

  @Test
  void aServerThatRefusesEverySessionIsNotAskedWithoutEnd() throws Exception {
    connect(server.address());
    server.callStatus = 404;

    assertThatThrownBy(() -> run(TOOL)).hasMessageContaining("in a new session too");
    assertThat(server.count("initialize")).isEqualTo(2);
  }

  @Test
  void aCallThatMayHaveRunFailsPromptlyAndIsNotRepeated() throws Exception {
    connect(server.address());
    server.diesInCall = true;

    assertThatThrownBy(() -> run(TOOL)).hasMessageContaining("\"web\" failed");
    assertThat(server.count("tools/call")).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"result\":", "\"neither\":1", "\"result\":null", "\"result\":5"})
  void aMalformedAnswerFailsItsCallPromptlyAndTheNextWorks(String answer) throws Exception {
    String good = server.callAnswer;
    connect(server.address());

    server.callAnswer = answer;
    assertThatThrownBy(() -> run(TOOL)).hasMessageContaining("\"web\" failed");
    server.callAnswer = good;
    assertThat(run(TOOL)).isEqualTo("ok");
  }

  @Test
  void aServerThatWasDownAtFirstJoinsALaterTurn() throws Exception {
    server.initializeStatus = 503;
    workspace = new Workspace(root, List.of(server.address()), null, null);
    awaitNotice("is not available");
    assertThat(equip().systemPrompt()).contains("\"web\" is not available in this turn");

    server.initializeStatus = 200;
    while (equip().tools().stream().noneMatch(tool -> tool.spec().name().equals(TOOL))) {
      assertThat(notices).filteredOn(notice -> notice.contains("not available")).hasSize(1);
    }
    assertThat(run(TOOL)).isEqualTo("ok");
  }

  private void awaitNotice(String part) {
    while (notices.stream().noneMatch(notice -> notice.contains(part))) {
      assertThat(notices).allMatch(notice -> notice.contains("slow to start"));
      equip();
    }
  }
}
