package dev.midturn.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.port.Effort;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Usage;
import dev.midturn.protocol.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnthropicTest extends ModelFixture {
  private static final String THINKS_AND_CALLS =
      """
      {"type":"message_start","message":{"usage":{"input_tokens":5,"cache_read_input_tokens":100,"cache_creation_input_tokens":20,"output_tokens":1}}}
      {"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":"","signature":""}}
      {"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"hm"}}
      {"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"SEAL"}}
      {"type":"content_block_stop","index":0}
      {"type":"content_block_start","index":1,"content_block":{"type":"redacted_thinking","data":"HIDDEN"}}
      {"type":"content_block_stop","index":1}
      {"type":"ping"}
      {"type":"content_block_start","index":2,"content_block":{"type":"text","text":""}}
      {"type":"content_block_delta","index":2,"delta":{"type":"text_delta","text":"Reading."}}
      {"type":"content_block_stop","index":2}
      {"type":"content_block_start","index":3,"content_block":{"type":"tool_use","id":"t1","name":"read","input":{}}}
      {"type":"content_block_delta","index":3,"delta":{"type":"input_json_delta","partial_json":"{\\"a\\""}}
      {"type":"content_block_delta","index":3,"delta":{"type":"input_json_delta","partial_json":":1}"}}
      {"type":"content_block_stop","index":3}
      {"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":30}}
      {"type":"message_stop"}
      """;

  @Test
  void thoughtsGoBackSealedAndASteerFollowsTheToolResults() throws Exception {
    server.events(THINKS_AND_CALLS);
    server.events(THINKS_AND_CALLS);
    baseUrl = server.url() + "/v1";
    Model model = open("anthropic/c");
    Model.Response first = ask(model, List.of(IMAGE_PROMPT));
    assertThat(heard).containsExactly("thought:hm", "Reading.");
    assertThat(first.usage()).isEqualTo(new Usage(125, 30, 100, 20));

    ask(
        model,
        List.of(
            IMAGE_PROMPT, first.message(), new Message.Result("t1", "no", true), user("steer")));
    StubServer.Received request = server.received().get(1);
    assertThat(request.target()).isEqualTo("/v1/messages");
    assertThat(request.headers())
        .containsEntry("X-api-key", List.of(KEY))
        .containsEntry("Anthropic-version", List.of("2023-06-01"))
        .doesNotContainKey("Authorization");
    assertThat(request.json())
        .isEqualTo(
            Json.parse(
                """
        {"model":"c","max_tokens":32000,"stream":true,"thinking":{"type":"adaptive","display":"summarized"},
         "system":[{"type":"text","text":"sys","cache_control":{"type":"ephemeral"}}],
         "tools":[{"name":"read","description":"Reads.","input_schema":{"type":"object","properties":{}}}],
         "messages":[
          {"role":"user","content":[{"type":"text","text":"see"},
            {"type":"image","source":{"type":"base64","media_type":"image/png","data":"QUJD"},"cache_control":{"type":"ephemeral"}}]},
          {"role":"assistant","content":[{"type":"thinking","thinking":"hm","signature":"SEAL"},
            {"type":"redacted_thinking","data":"HIDDEN"},{"type":"text","text":"Reading."},
            {"type":"tool_use","id":"t1","name":"read","input":{"a":1}}]},
          {"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","content":"no","is_error":true},
            {"type":"text","text":"steer","cache_control":{"type":"ephemeral"}}]}]}
        """));
  }

  @Test
  void anotherProvidersHistoryIsMadeAcceptable() throws Exception {
    server.events(THINKS_AND_CALLS);
    Message step =
        new Message.Assistant(
            List.of(
                new Message.Thought("foreign", Map.of("signature", "OTHER")),
                new Message.Text("\n", Map.of()),
                new Message.Call("f.read:0", "read", "{}", null)),
            "anthropic/other");
    Message result = new Message.Result("f.read:0", "ok", false);
    ask(open("anthropic/c"), List.of(user("hi"), step, result, step, result));
    String body = server.received().get(0).body();
    assertThat(body).doesNotContain("foreign", "OTHER", "\\n");
    List<String> ids =
        Pattern.compile("id\":\"(.*?)\"").matcher(body).results().map(id -> id.group(1)).toList();
    assertThat(ids)
        .containsExactly(ids.get(0), ids.get(0), ids.get(2), ids.get(2))
        .allMatch(id -> id.matches("\\w{9}"));
    assertThat(ids.get(0)).isNotEqualTo(ids.get(2));
  }

  @Test
  void anOlderModelsLimitsAreLearntFromItsRefusals() throws Exception {
    refuse("adaptive thinking is not supported on this model");
    refuse("max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens for c");
    refuse("'c' does not support thinking.");
    server.events(THINKS_AND_CALLS);
    ask("anthropic/c");
    assertThat(server.received())
        .map(request -> request.json().get("max_tokens") + " " + request.json().get("thinking"))
        .endsWith(
            "32000 {\"type\":\"enabled\",\"budget_tokens\":8000}",
            "8192 {\"type\":\"enabled\",\"budget_tokens\":2048}",
            "8192 null");
  }

  @Test
  void thoughtsWhoseSealNoLongerHoldsAreLeftOutAndNewOnesKept() throws Exception {
    refuse(
        "messages.1.content.0: Invalid `signature` in `thinking` block. The block is bound to a different conversation.");
    server.events(THINKS_AND_CALLS);
    server.events(THINKS_AND_CALLS);
    Model model = open("anthropic/c");
    List<Message> history =
        new ArrayList<>(
            List.of(
                user("hi"),
                new Message.Assistant(
                    List.of(new Message.Thought("old", Map.of("signature", "STALE"))),
                    "a",
                    List.of()),
                user("more")));
    history.add(ask(model, history).message());
    history.add(new Message.Result("t1", "ok", false));
    ask(model, history);
    assertThat(server.received().get(2).body()).contains("SEAL").doesNotContain("STALE");
  }

  @Test
  void anOverloadEventBeforeAnyOutputIsRetried() throws Exception {
    server.events(
        "{\"type\":\"error\",\"error\":{\"type\":\"overloaded_error\",\"message\":\"Overloaded\"}}");
    server.events(THINKS_AND_CALLS);
    assertThat(ask("anthropic/c").message().calls()).hasSize(1);
    assertThat(notices).singleElement().asString().contains("Overloaded");
  }

  @ParameterizedTest
  @CsvSource({"max_tokens,LENGTH", "refusal,REFUSAL"})
  void aCallInAResponseThatWasStoppedDoesNotRun(String reason, Model.Finish finish)
      throws Exception {
    server.events(THINKS_AND_CALLS.replace("_reason\":\"tool_use", "_reason\":\"" + reason));
    Model.Response response = ask("anthropic/c");
    assertThat(response.finish()).isEqualTo(finish);
    assertThat(response.message().calls().get(0).defect()).contains("cut off");
  }

  @Test
  void thoughtsBetweenCallsKeepTheirPlace() throws Exception {
    events(
        """
        {'type':'content_block_start','content_block':{'type':'text','text':'One.'}}
        {'type':'content_block_start','content_block':{'type':'tool_use','id':'a','name':'read','input':{}}}
        {'type':'content_block_start','content_block':{'type':'thinking','thinking':'','signature':'S'}}
        {'type':'content_block_start','content_block':{'type':'text','text':'Two.'}}
        {'type':'message_delta','delta':{'stop_reason':'tool_use'}}
        """);
    server.events(THINKS_AND_CALLS);
    effort = Effort.LOW;
    Model model = open("anthropic/c");
    Message.Assistant first = ask(model, List.of(user("hi"))).message();
    assertThat(String.join("", heard)).isEqualTo("One.\n\nTwo.").isEqualTo(first.text());
    ask(model, List.of(user("hi"), first, new Message.Result("a", "ok", false)));
    assertThat(sent(1).getAsJsonArray("messages").get(1))
        .isEqualTo(
            json(
                """
        {'role':'assistant','content':[{'type':'text','text':'One.'},{'type':'tool_use','id':'a','name':'read','input':{}},
         {'type':'thinking','thinking':'','signature':'S'},{'type':'text','text':'Two.'}]}
        """));
    assertThat(sent(1).get("output_config")).isEqualTo(json("{'effort':'low'}"));
  }
}
