package dev.midturn.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.port.Usage;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChatStreamTest extends ModelFixture {
  /** Streams one delta a line, written with single quotes, and then {@code finish}. */
  private Model.Response stream(String finish, String deltas) throws ModelException {
    server.events(
        deltas
                .lines()
                .map(delta -> "{'choices':[{'delta':" + delta + "}]}\n")
                .collect(joining())
                .replace('\'', '"')
            + "{\"choices\":[{\"finish_reason\":\""
            + finish
            + "\"}]}\n[DONE]");
    return ask("openai/m");
  }

  private List<Message.Call> calls(String finish, String... deltas) throws ModelException {
    return stream(
            finish,
            Stream.of(deltas).map(call -> "{'tool_calls':[" + call + "]}").collect(joining("\n")))
        .message()
        .calls();
  }

  /** Each case is two calls, f with [1] and g with [2]. A semicolon parts the deltas. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      as documented|{'index':0,'id':'a','function':{'name':'f','arguments':''}};{'index':0,'function':{'arguments':'<1>'}};{'index':1,'id':'b','function':{'name':'g','arguments':'<2>'}}
      all at index 0|{'index':0,'id':'a','function':{'name':'f','arguments':'<1>'}};{'index':0,'id':'b','function':{'name':'g','arguments':'<'}};{'index':0,'function':{'arguments':'2>'}}
      no index|{'id':'a','function':{'name':'f','arguments':'<'}};{'function':{'arguments':'1>'}};{'id':'b','function':{'name':'g','arguments':'<2>'}}
      no id|{'index':0,'function':{'name':'f','arguments':'<1>'}};{'index':1,'id':'','function':{'name':'g','arguments':'<2>'}}
      neither|{'function':{'name':'f','arguments':'<1>'}},{'function':{'name':'g','arguments':'<2>'}}
      one id for both|{'index':0,'id':'a','function':{'name':'f','arguments':'<1>'}};{'index':1,'id':'a','function':{'name':'g','arguments':'<2>'}}
      id and name repeated|{'index':0,'id':'a','function':{'name':'f','arguments':'<'}};{'index':0,'id':'a','function':{'name':'f','arguments':'1>'}};{'index':1,'id':'b','function':{'name':'g','arguments':'<2>'}};{'index':1,'id':'b','function':{'name':'g'}}
      null function|{'index':0,'id':'a','function':null};{'index':0,'id':null,'function':{'name':'f','arguments':'<1>'}};{'index':1,'id':'b','function':{'name':'g','arguments':'<2>'}};{'index':2,'function':null}
      arguments first|{'index':0,'function':{'arguments':'<1>'}};{'index':0,'id':'a','function':{'name':'f'}};{'index':1,'id':'b','function':{'name':null,'arguments':'<2>'}};{'index':1,'function':{'name':'g'}}
      interleaved|{'index':0,'id':'a','function':{'name':'f','arguments':'<'}};{'index':1,'id':'b','function':{'name':'g','arguments':'<'}};{'index':0,'function':{'arguments':'1>'}};{'index':1,'function':{'arguments':'2>'}}
      interleaved by id|{'index':0,'id':'a','function':{'name':'f','arguments':'<'}};{'index':0,'id':'b','function':{'name':'g','arguments':'<'}};{'index':0,'id':'a','function':{'arguments':'1>'}};{'index':0,'id':'b','function':{'arguments':'2>'}}
      objects|{'index':0,'id':'a','function':{'name':'f','arguments':{'n':[1]}}};{'index':1,'id':'b','function':{'name':'g','arguments':{'n':[2]}}}
      """)
  void callsAssembleWhateverTheServersHabit(String habit, String deltas) throws Exception {
    List<Message.Call> calls =
        calls("stop", deltas.replace("<", "{\\'n\\':[").replace(">", "]}").split(";", -1));
    assertThat(calls)
        .as(habit)
        .map(call -> call.name() + call.arguments() + call.defect())
        .containsExactly("f{\"n\":[1]}null", "g{\"n\":[2]}null");
    assertThat(calls).map(Message.Call::id).doesNotHaveDuplicates().doesNotContain("");
  }

  @Test
  void oneToolCalledTwiceWithNeitherIdNorIndexIsTwoCalls() throws Exception {
    assertThat(
            calls(
                "stop",
                "{'function':{'name':'f','arguments':'{\\'n\\':'}}",
                "{'function':{'name':'f','arguments':'{}}'}}",
                "{'function':{'name':'f','arguments':''}}",
                "{'function':{'arguments':'{}'}}"))
        .map(call -> call.name() + call.arguments())
        .containsExactly("f{\"n\":{}}", "f{}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{path: a}", "[1]", "{}{}", "7"})
  void argumentsThatAreNoObjectAreReplacedAndDoNotRun(String arguments) throws Exception {
    Message.Call call =
        calls("tool_calls", "{'id':'a','function':{'name':'f','arguments':'" + arguments + "'}}")
            .get(0);
    assertThat(call.arguments()).isEqualTo("{}");
    assertThat(call.defect()).contains("not a JSON object", arguments);
  }

  @Test
  void argumentsWithHalfASurrogatePairAreNotReplayed() throws Exception {
    Message.Call call =
        calls("stop", "{'function':{'name':'f','arguments':'{\\'a\\':\\'\\\\ud83d\\'}'}}").get(0);
    assertThat(call.arguments()).isEqualTo("{}");
    assertThat(call.defect()).contains("ud83d");
  }

  @Test
  void noArgumentsAreAnEmptyObjectButNoNameIsADefect() throws Exception {
    List<Message.Call> calls =
        calls("tool_calls", "{'id':'a','function':{'name':'f'}}", "{'id':'b'}");
    assertThat(calls.get(0)).isEqualTo(new Message.Call("a", "f", "{}", null));
    assertThat(calls.get(1).defect()).contains("not the name of a tool");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{\\'n", "{}"})
  void aCallCutByTheTokenLimitNeverRuns(String arguments) throws Exception {
    List<Message.Call> calls =
        calls(
            "length",
            "{'id':'a','function':{'name':'f','arguments':'{}'}}",
            "{'id':'b','function':{'name':'f','arguments':'" + arguments + "'}}");
    assertThat(calls.get(0).defect()).isNull();
    assertThat(calls.get(1).defect()).contains("cut off");
    assertThat(calls.get(1).arguments()).isEqualTo("{}");
  }

  @Test
  void reasoningUnderAnyNameIsAThought() throws Exception {
    Model.Response response =
        stream(
            "stop",
            """
        {'role':'assistant','content':null,'reasoning_content':'a'}
        {'reasoning':'b'}
        {'reasoning':'c','reasoning_content':'c'}
        {'content':[{'type':'thinking','thinking':[{'type':'text','text':'d'}]},{'type':'text','text':'e'}]}
        """);
    assertThat(heard).containsExactly("thought:a", "thought:b", "thought:c", "thought:d", "e");
    assertThat(response.message().thoughts()).map(Message.Thought::text).containsExactly("abcd");
  }

  @Test
  void aSurrogatePairIsNeverHandedOverInHalves() throws Exception {
    Model.Response response =
        stream(
            "stop", "{'content':'a\\ud83d'}\n{'content':'\\ude00b\\ude00'}\n{'content':'\\ud83d'}");
    assertThat(heard).containsExactly("a", "😀b\ufffd");
    assertThat(response.message().text()).isEqualTo("a😀b\ufffd");
  }

  @ParameterizedTest
  @CsvSource({"stop,COMPLETE", "eos,COMPLETE", "length,LENGTH", "content_filter,REFUSAL"})
  void theFinishReasonIsReported(String reason, Model.Finish finish) throws Exception {
    assertThat(stream(reason, "{'content':'a'}").finish()).isEqualTo(finish);
  }

  @Test
  void commentsCrlfSplitDataAndLateUsageAreRead() throws Exception {
    server.reply(
        200,
        """
        : keep-alive

        event: message
        data:{"choices":[{"delta":{"content":"a"},
        data: "finish_reason":"stop"}],"usage":null}

        data:

        data: {"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":4}}}\
        """
            .replace("\n", "\r\n"));
    assertThat(ask("openai/m").usage()).isEqualTo(new Usage(9, 2, 4, 0));
    assertThat(heard).containsExactly("a");
  }

  @Test
  void aServerThatDoesNotStreamStillAnswers() throws Exception {
    server.reply(
        200, "{\"choices\":[{\"message\":{\"content\":\"whole\"},\"finish_reason\":\"stop\"}]}");
    assertThat(ask("openai/m").message().text()).isEqualTo("whole");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      data: {"error":{"message":"out of memory","code":500}}|out of memory
      data: {"object":"error","message":"engine died"}|engine died
      error: {"code":500,"message":"slot failed"}|slot failed
      data: {"choices":[{"delta":{},"finish_reason":"error"}]}|finish reason is "error"
      data: [DONE]|no finish reason
      : the end|no finish reason
      data: {"choices":|not valid JSON
      """)
  void aStreamThatGoesWrongIsNeitherASuccessNorRepeated(String ending, String message) {
    server.reply(
        200, "data: {\"choices\":[{\"delta\":{\"content\":\"half\"}}]}\n\n" + ending + "\n\n");
    assertThatThrownBy(() -> ask("openai/m"))
        .isInstanceOf(ModelException.class)
        .hasMessageContaining(message);
    assertThat(heard).containsExactly("half");
    assertThat(server.received()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      %s|more than 4 MiB
      data: %s%n|more than 4 MiB
      data: {"choices":[{"delta":{"content":"%s"}}]}%n%n|over 8 MiB
      data: {"choices":[{"delta":{"tool_calls":[{"function":{"arguments":"%s"}}]}}]}%n%n|over 8 MiB
      """)
  void anEndlessResponseIsCutOff(String format, String message) {
    byte[] piece = format.formatted("x".repeat(100_000)).getBytes(UTF_8);
    server.then(
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          for (int i = 0; i < 1000; i++) {
            exchange.getResponseBody().write(piece);
          }
        });
    assertThatThrownBy(() -> ask("openai/m")).hasMessageContaining(message);
  }

  @Test
  void cacheWritesAndThoughtsThatOnlyTheTotalHoldsAreCounted() throws Exception {
    events(
        "{'choices':[{'finish_reason':'stop'}],'usage':{'prompt_tokens':35,'completion_tokens':12,'total_tokens':109,'prompt_tokens_details':{'cached_tokens':5,'cache_write_tokens':20}}}");
    assertThat(ask("openai/m").usage()).isEqualTo(new Usage(35, 74, 5, 20));
  }
}
