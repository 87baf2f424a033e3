package dev.midturn.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Tool;
import dev.midturn.protocol.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A call that can mean only one thing is taken as meant, and one that did not run is no success.
 */
class SloppyCallsTest extends ModelFixture {
  private static final String IN_TEXT =
      "<tool_call><function=read><parameter=path>f</parameter></function></tool_call>";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"null|{}", "[]|{}", "\"{\\\"a\\\":1}\"|{\"a\":1}"})
  void argumentsAreTakenAsMeant(String sent, String meant) throws Exception {
    server.events(
        "{\"choices\":[{\"delta\":{\"tool_calls\":[{\"id\":\"c\",\"function\":{\"name\":\"read\",\"arguments\":"
            + Json.write(sent)
            + "}}]},\"finish_reason\":\"tool_calls\"}]}");
    assertThat(ask("openai/m").message().calls())
        .containsExactly(new Message.Call("c", "read", meant, null));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        IN_TEXT,
        "Let me look.\n<function=read>\n<parameter=path>\nf\n</parameter>\n</function>\n</tool_call>",
        "<tool_call>\n{\"name\": \"read\", \"arguments\": {}}\n</tool_call>",
        "<tool_call>read<arg_key>path</arg_key><arg_value>f</arg_value></tool_call>",
        "[TOOL_CALLS]read[ARGS]{}",
        "```json\n{\"name\": \"read\", \"arguments\": {}}\n```"
      })
  void aCallWrittenAsTextFailsSoThatTheModelIsAskedAgain(String text) throws Exception {
    server.says(text);
    assertThat(ask("openai/m").message().calls())
        .singleElement()
        .matches(call -> call.name().equals("read") && call.defect().contains("was not run"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Qwen writes:\n```\n" + IN_TEXT + "\n```",
        "Qwen writes `" + IN_TEXT + "`.",
        "<tool_call><function=other></function></tool_call>",
        "{\"name\": \"read\", \"version\": 1}"
      })
  void anAnswerAboutSuchCallsIsAnAnswer(String text) throws Exception {
    server.says(text);
    assertThat(ask("openai/m").message().calls()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'n':'3','all':'True','text':1.50}|{'n':3,'all':true,'text':'1.50'}
      {'edits':'[{\\'n\\': \\'2\\'}]'}|{'edits':[{'n':2}]}
      {'edits':{'n':2}}|{'edits':[{'n':2}]}
      {'text':'3','either':'3','other':'3','n':null}|{'text':'3','either':'3','other':'3','n':null}
      {'n':'three','all':'1','text':['a'],'edits':'[{'}|{'n':'three','all':'1','text':['a'],'edits':'[{'}
      """)
  void anArgumentGetsItsSchemasTypeOnlyIfItCanMeanNothingElse(String sent, String meant)
      throws Exception {
    String schema =
        "{'type':'object','properties':{'n':{'type':['integer','null']},'all':{'type':'boolean'},'text':{'type':'string'},'either':{'type':['string','integer']},'edits':{'type':'array','items':{'type':'object','properties':{'n':{'type':'integer'}}}}}}";
    tools = List.of(new Tool.Spec("f", "", json(schema).toString(), Tool.Effect.READ));
    events(
        "{'choices':[{'delta':{'tool_calls':[{'function':{'name':'f','arguments':"
            + sent
            + "}}]},'finish_reason':'stop'}]}");
    assertThat(Json.parse(ask("openai/m").message().calls().get(0).arguments()))
        .isEqualTo(json(meant));
  }

  @Test
  void theThirdInARowEndsTheTurnWithTheReason() throws Exception {
    Model model = open("openai/m");
    List<Message> history = new ArrayList<>(List.of(user("hi")));
    for (int i = 0; i < 2; i++) {
      server.says(IN_TEXT);
      Message.Assistant response = ask(model, history).message();
      history.add(response);
      history.add(new Message.Result(response.calls().get(0).id(), "not run", true));
    }
    server.says(IN_TEXT);
    assertThatThrownBy(() -> ask(model, history)).hasMessageContaining("tool calls as text");
  }
}
