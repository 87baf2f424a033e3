package dev.midturn.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Usage;
import dev.midturn.protocol.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OllamaTest extends ModelFixture {
  @Test
  void everyRequestSetsTheWindowAndForbidsDroppingOldText() throws Exception {
    server.reply(200, "{\"done\":true,\"done_reason\":\"length\"}\n");
    baseUrl = server.url() + "/v1/";
    Model model = open("ollama/q:7b");
    List<Message> history = new ArrayList<>(STEERED);
    history.add(IMAGE_PROMPT);
    assertThat(ask(model, history).finish()).isEqualTo(Model.Finish.LENGTH);
    assertThat(model.contextWindow()).isEqualTo(32_768);
    assertThat(server.received().get(0).target()).isEqualTo("/api/chat");
    assertThat(server.received().get(0).headers()).doesNotContainKey("Authorization");
    assertThat(sent(0))
        .isEqualTo(
            Json.parse(
                """
        {"model":"q:7b","stream":true,"truncate":false,"shift":false,"options":{"num_ctx":32768},
         "tools":[{"type":"function","function":{"name":"read","description":"Reads.","parameters":{"type":"object","properties":{}}}}],
         "messages":[{"role":"system","content":"sys"},{"role":"user","content":"start"},
          {"role":"assistant","content":"","tool_calls":[{"id":"c1","function":{"name":"read","arguments":{"a":1}}}]},
          {"role":"tool","content":"done","tool_name":"read","tool_call_id":"c1"},
          {"role":"user","content":"steer"},{"role":"user","content":"see","images":["QUJD"]}]}
        """));
  }

  @Test
  void linesOfJsonBecomeThoughtsTextAndCalls() throws Exception {
    server.reply(
        200,
        """
        {"message":{"role":"assistant","content":"","thinking":"hm"},"done":false}
        {"message":{"role":"assistant","content":"Both."},"done":false}
        {"message":{"content":"","tool_calls":[{"function":{"name":"f","arguments":{"a":1}}},{"function":{"name":"f","arguments":null}}]},"done":false}
        {"message":{"content":""},"done":true,"done_reason":"stop","prompt_eval_count":9,"eval_count":4}
        """);
    Model.Response response = ask("ollama/q");
    assertThat(heard).containsExactly("thought:hm", "Both.");
    assertThat(response.message().calls())
        .map(call -> call.name() + call.arguments())
        .containsExactly("f{\"a\":1}", "f{}");
    assertThat(response.usage()).isEqualTo(new Usage(9, 4, 0, 0));
  }

  @ParameterizedTest
  @CsvSource({"404,model 'q' not found,ollama pull", "200,runner crashed,runner crashed"})
  void errorsAreReported(int status, String error, String message) {
    server.reply(status, Json.write(Map.of("error", error)));
    assertThatThrownBy(() -> ask("ollama/q")).hasMessageContaining(message);
  }
}
