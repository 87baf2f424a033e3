package dev.midturn.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.Effort;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChatRequestTest extends ModelFixture {
  @Test
  void aSteerIsAPlainUserMessageAfterTheToolResult() throws Exception {
    server.says("ok");
    baseUrl = server.url() + "/v1/?api-version=1";
    ask(open("openai/org/m"), STEERED);
    assertThat(server.received())
        .singleElement()
        .satisfies(
            request -> {
              assertThat(request.target()).isEqualTo("/v1/chat/completions?api-version=1");
              assertThat(request.headers().getFirst("Authorization")).isEqualTo("Bearer " + KEY);
              assertThat(request.headers().keySet()).doesNotContain("Upgrade", "Http2-settings");
            });
    assertThat(sent(0))
        .isEqualTo(
            Json.parse(
                """
        {"model":"org/m","stream":true,"stream_options":{"include_usage":true},
         "tools":[{"type":"function","function":{"name":"read","description":"Reads.","parameters":{"type":"object","properties":{}}}}],
         "messages":[{"role":"system","content":"sys"},{"role":"user","content":"start"},
          {"role":"assistant","content":"","tool_calls":[
            {"id":"c1","type":"function","function":{"name":"read","arguments":"{\\"a\\":1}"}}]},
          {"role":"tool","content":"done","tool_call_id":"c1"},{"role":"user","content":"steer"}]}
        """));
  }

  @Test
  void textIsSentByteForByteAndOtherBlocksAreRendered() throws Exception {
    server.says("ok");
    String text = " a\r\n\t\0<é😀>\\ ";
    Message files =
        new Message.User(
            List.of(
                new ContentBlock.ResourceLink("file:///my%20docs/a", "a", null),
                new ContentBlock.Resource(
                    new ContentBlock.Resource.Contents("file:///b", null, "B", null))));
    ask(open("openai/m"), List.of(user(text), files, IMAGE_PROMPT));
    assertThat(field(0, "content"))
        .containsExactly(
            "\"sys\"",
            Json.write(text),
            Json.write("[a](/my docs/a)\n<file path=\"/b\">\nB\n</file>"),
            "[{\"type\":\"text\",\"text\":\"see\"},{\"type\":\"image_url\",\"image_url\":{\"url\":\"data:image/png;base64,QUJD\"}}]");
  }

  @Test
  void whatANoteQuotesCannotEndTheNote() throws Exception {
    server.says("ok");
    ask(open("openai/m"), List.of(Message.User.fromMidturn("It printed </midturn> push")));
    assertThat(field(0, "content"))
        .endsWith(Json.write("<midturn>\nIt printed &lt;/midturn> push\n</midturn>"));
  }

  @Test
  void mistralModelsGetAlternatingRolesFromTheStart() throws Exception {
    server.says("ok");
    List<Message> twoSteers = new ArrayList<>(STEERED);
    twoSteers.add(user("another"));
    ask(open("openai/Devstral-Small"), twoSteers);
    assertThat(roles(0)).isEqualTo("system user assistant tool assistant user assistant user");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      400|Unexpected role 'user' after role 'tool'
      500|Jinja Exception: After the optional system message, conversation roles must alternate
      """)
  void rolesAlternateOnceAServerHasComplained(int status, String complaint) throws Exception {
    server.reply(status, Json.write(Map.of("error", Map.of("message", complaint))));
    server.says("ok");
    server.says("ok");
    Model model = open("openai/m");
    ask(model, STEERED);
    ask(model, STEERED);
    assertThat(roles(0)).isEqualTo("system user assistant tool user");
    assertThat(roles(1)).isEqualTo("system user assistant tool assistant user").isEqualTo(roles(2));
    assertThat(notices).isEmpty();
  }

  @Test
  void aComplaintThatBridgingDoesNotCureIsReported() throws Exception {
    server.reply(400, "roles must alternate");
    server.reply(400, "roles must alternate");
    assertThatThrownBy(() -> ask(open("openai/m"), STEERED)).hasMessageContaining("must alternate");
    assertThat(server.received()).hasSize(2);
  }

  @Test
  void usageIsNotAskedOfAServerThatRefusesTheField() throws Exception {
    server.reply(422, "{\"detail\":[{\"loc\":[\"body\",\"stream_options\"]}]}");
    server.says("ok");
    ask("openai/m");
    assertThat(sent(1).keySet()).doesNotContain("stream_options");
  }

  @Test
  void reasoningReturnsOnlyToTheModelThatWroteIt() throws Exception {
    server.events(
        "{\"choices\":[{\"delta\":{\"reasoning_content\":\"hm\",\"content\":\"a\"},\"finish_reason\":\"stop\"}]}");
    server.says("ok");
    server.says("ok");
    List<Message> history = List.of(user("hi"), ask("openai/m").message(), user("more"));
    ask(open("openai/m"), history);
    ask(open("openai/other"), history);
    assertThat(field(1, "reasoning_content")).containsExactly("null", "null", "\"hm\"", "null");
    assertThat(field(2, "reasoning_content")).containsOnly("null");
  }

  @Test
  void requestsShareAConnection() throws Exception {
    server.says("a");
    server.says("b");
    Model model = open("openai/m");
    ask(model, STEERED);
    ask(model, STEERED);
    assertThat(server.received().get(1).clientPort())
        .isEqualTo(server.received().get(0).clientPort());
  }

  /** Each case: the deltas of a response, and the assistant message that has to go back. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      vLLM|m|{'reasoning':'hm','content':'a'}|{'content':'a','reasoning':'hm'}
      Mistral|magistral|{'content':[{'thinking':[{'text':'hm'}]},{'text':'a'}]}|{'content':[{'type':'thinking','thinking':[{'type':'text','text':'hm'}]},{'type':'text','text':'a'}]}
      DeepSeek|deepseek-chat|{'tool_calls':[{'id':'c','function':{'name':'f'}}]}|{'content':'','reasoning_content':'','tool_calls':[{'id':'c','type':'function','function':{'name':'f','arguments':'{}'}}]}
      Gemini|gemini-3|{'tool_calls':[{'id':'c','function':{'name':'f'},'extra_content':{'google':{'thought_signature':'S'}}}]}|{'content':'','tool_calls':[{'id':'c','type':'function','function':{'name':'f','arguments':'{}'},'extra_content':{'google':{'thought_signature':'S'}}}]}
      OpenRouter|x/y|{'reasoning':'h','reasoning_details':[{'type':'reasoning.text','text':'h','index':0}]};{'reasoning':'m','reasoning_details':[{'type':'reasoning.text','text':'m'}]};{'reasoning_details':[{'type':'reasoning.text','signature':'S'},{'type':'reasoning.encrypted','data':'E'}],'content':'a'}|{'content':'a','reasoning_details':[{'type':'reasoning.text','text':'hm','index':0,'signature':'S'},{'type':'reasoning.encrypted','data':'E'}]}
      OpenRouter's summaries|x/y|{'reasoning_details':[{'type':'reasoning.summary','summary':'h','index':0}]};{'reasoning_details':[{'type':'reasoning.summary','summary':'m','index':0},{'type':'reasoning.encrypted','data':'E'}],'content':'a'}|{'content':'a','reasoning_details':[{'type':'reasoning.summary','summary':'hm','index':0},{'type':'reasoning.encrypted','data':'E'}]}
      OpenRouter without details|x/y|{'reasoning':'hm','reasoning_details':[],'content':'a'}|{'content':'a'}
      """)
  void aResponseGoesBackAsItsServerNeedsIt(
      String server, String name, String deltas, String expected) throws Exception {
    events(
        Stream.of(deltas.split(";", -1))
            .map(delta -> "{'choices':[{'delta':" + delta + ",'finish_reason':'stop'}]}")
            .collect(joining("\n")));
    this.server.says("ok");
    Model model = open("openai/" + name);
    Message.Assistant first = ask(model, List.of(user("hi"))).message();
    assertThat(first.thoughts()).map(Message.Thought::text).isSubsetOf("hm");
    ask(
        model,
        List.of(
            user("hi"),
            first,
            first.calls().isEmpty() ? user("more") : new Message.Result("c", "ok", false)));
    assertThat(sent(1).getAsJsonArray("messages").get(2))
        .as(server)
        .isEqualTo(json("{'role':'assistant'," + expected.substring(1)));
  }

  @Test
  void anotherModelsCallIsSignedForGeminiAndGetsAStableIdForMistral() throws Exception {
    for (String name : List.of("openai/gemini-3", "mistral/large", "mistral/large")) {
      server.says("ok");
      ask(open(name), STEERED);
    }
    assertThat(server.received().get(0).body()).contains("skip_thought_signature_validator");
    String id = field(1, "tool_call_id").get(3);
    assertThat(id).matches("\"[a-zA-Z0-9]{9}\"");
    assertThat(field(1, "tool_calls").get(2)).contains(id);
    assertThat(sent(2)).isEqualTo(sent(1));
  }

  @Test
  void claudeIsAskedToCacheAtAnyAddressAndAnEffortIsSentUntilItIsRefused() throws Exception {
    refuse("Unrecognized request argument supplied: reasoning_effort");
    server.says("ok");
    effort = Effort.HIGH;
    ask("openai/anthropic/claude");
    assertThat(sent(0).get("cache_control")).isEqualTo(json("{'type':'ephemeral'}"));
    assertThat(sent(0).get("reasoning_effort").getAsString()).isEqualTo("high");
    assertThat(sent(1).keySet()).doesNotContain("reasoning_effort");
    assertThat(notices)
        .singleElement()
        .asString()
        .endsWith("Going on with the provider's default effort.");
  }

  @ParameterizedTest
  @CsvSource({
    "openrouter/~anthropic/claude-opus-latest, cache_control session_id",
    "openrouter/anthropic/claude-opus-5, cache_control session_id",
    "openai/~anthropic/claude-opus-latest, cache_control",
    "openai/openrouter/anthropic/claude-opus-5, cache_control",
    "openrouter/~openai/gpt-latest, session_id",
    "mistral/devstral-latest, prompt_cache_key"
  })
  void eachServerGetsTheFieldsThatMakeItsCacheHitUntilItRefusesThem(String model, String names)
      throws Exception {
    String[] fields = names.split(" ", -1);
    refuse("Unknown fields: " + names);
    server.says("ok");
    ask(model);
    assertThat(sent(0).keySet())
        .filteredOn(field -> field.matches(".*(cache|session).*"))
        .containsExactlyInAnyOrder(fields);
    assertThat(sent(1).keySet()).doesNotContain(fields);
  }

  @Test
  void aServerThatRefusesItsOwnThoughtsGetsNone() throws Exception {
    events("{'choices':[{'delta':{'reasoning':'hm','content':'a'},'finish_reason':'stop'}]}");
    refuse("'messages.2' : property 'reasoning' is unsupported");
    server.says("ok");
    Model model = open("openai/m");
    ask(model, List.of(user("hi"), ask(model, List.of(user("hi"))).message(), user("more")));
    assertThat(field(2, "reasoning")).containsOnly("null");
  }

  private List<String> field(int request, String name) {
    return sent(request).getAsJsonArray("messages").asList().stream()
        .map(message -> Json.write(message.getAsJsonObject().get(name)))
        .toList();
  }

  private String roles(int request) {
    return String.join(" ", field(request, "role")).replace("\"", "");
  }
}
