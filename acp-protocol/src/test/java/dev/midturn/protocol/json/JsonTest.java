package dev.midturn.protocol.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.protocol.acp.Prompt;
import dev.midturn.protocol.acp.SessionUpdate;
import dev.midturn.protocol.content.ContentBlock;
import dev.midturn.protocol.content.McpServer;
import dev.midturn.protocol.id.InputId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  @Test
  void aUnionRoundTripsUnderItsTag() {
    String json =
        """
        {"sessionUpdate":"user_message_chunk","content":{"type":"text","text":"hi"},"messageId":"m","_meta":{"midturn":{"inputId":"i"}}}""";
    SessionUpdate update = Json.read(json, SessionUpdate.class);
    assertThat(((SessionUpdate.UserChunk) update).inputId()).isEqualTo(new InputId("i"));
    assertThat(Json.write(update)).isEqualTo(json);
  }

  @Test
  void anUnknownOrAbsentTagSelectsTheDefault() {
    assertThat(Json.read("{\"sessionUpdate\":\"newer\"}", SessionUpdate.class))
        .isEqualTo(new SessionUpdate.Other("newer"));
    assertThat(
            Json.read("{\"name\":\"n\",\"command\":\"c\",\"args\":[],\"env\":[]}", McpServer.class))
        .isEqualTo(new McpServer.Stdio("n", "c", List.of(), List.of()));
  }

  @Test
  void errorsNameThePathAndTheChoices() {
    assertThatThrownBy(
            () ->
                Json.read(
                    "{\"sessionId\":\"s\",\"prompt\":[{\"type\":\"video\"}]}",
                    Prompt.Request.class))
        .hasMessage("prompt[0].type must be one of: text, image, audio, resource_link, resource");
    assertThatThrownBy(
            () -> Json.read("{\"streamingBehavior\":\"follow_up\"}", Prompt.Queueing.class))
        .hasMessage("streamingBehavior must be one of: steer, followUp");
  }

  @Test
  void aRecordsOwnRefusalGetsItsPath() {
    assertThatThrownBy(
            () ->
                Json.read(
                    "{\"type\":\"resource\",\"resource\":{\"uri\":\"u\"}}", ContentBlock.class))
        .isInstanceOf(JsonException.class)
        .hasMessage("resource: needs either text or blob");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", "NaN", "'a'", "{} {}", "// c\n{}", "\"a\tb\"", "01"})
  void onlyRealJsonParses(String text) {
    assertThatThrownBy(() -> Json.parse(text)).isInstanceOf(JsonException.class);
  }
}
