package dev.midturn.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.config.Option;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenAiRequestTest extends ModelFixture {
  @Test
  void aSteerIsAPlainUserMessageAfterTheToolResult() throws Exception {
    server.says("ok");
    flags.put(Option.BASE_URL, server.url() + "/v1/?api-version=1");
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
         "tools":[{"type":"function","function":{"name":"read","description":"Reads.","parameters":{"type":"object"}}}],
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
                new ContentBlock.ResourceLink("file:///a", "a", null),
                new ContentBlock.Resource(
                    new ContentBlock.Resource.Contents("file:///b", null, "B", null))));
    ask(open("openai/m"), List.of(user(text), files, IMAGE_PROMPT));
    assertThat(field(0, "content"))
        .containsExactly(
            "\"sys\"",
            Json.write(text),
            Json.write("[a](file:///a)\n<file uri=\"file:///b\">\nB\n</file>"),
            "[{\"type\":\"text\",\"text\":\"see\"},{\"type\":\"image_url\",\"image_url\":{\"url\":\"data:image/png;base64,QUJD\"}}]");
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

  private List<String> field(int request, String name) {
    return sent(request).getAsJsonArray("messages").asList().stream()
        .map(message -> Json.write(message.getAsJsonObject().get(name)))
        .toList();
  }

  private String roles(int request) {
    return String.join(" ", field(request, "role")).replace("\"", "");
  }
}
