package dev.midturn.model.openai;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.history.Entry;
import dev.midturn.model.format.ResponseDraft;
import dev.midturn.model.http.EventReader;
import dev.midturn.model.http.Failure;
import dev.midturn.port.AbortSignal;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.protocol.json.Json;
import dev.midturn.protocol.json.JsonException;
import java.io.ByteArrayInputStream;
import java.io.IOException;

/** Any OpenAI-style stream either fails or gives a response that can be stored and replayed. */
public final class CallAssemblerFuzz {
  private CallAssemblerFuzz() {}

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    StringBuilder heard = new StringBuilder();
    ResponseDraft draft =
        new ResponseDraft(
            new Model.Listener() {
              @Override
              public void text(String delta) {
                heard.append(delta);
              }

              @Override
              public void thought(String delta) {}

              @Override
              public void retrying(String notice) {}

              @Override
              public void notice(String text) {}

              @Override
              public void countdown(long seconds) {}
            });
    Model.Response response;
    try {
      new EventReader(new ByteArrayInputStream(data))
          .readInto(new ChatDecoder(draft, false), new AbortSignal());
      response = draft.toResponse("fuzzed");
    } catch (Failure | JsonException refused) {
      return;
    }
    Message.Assistant message = response.message();
    assertThat(message.text()).isEqualTo(heard.toString());
    assertThat(message.calls()).map(Message.Call::id).doesNotHaveDuplicates().doesNotContain("");
    assertThat(message.calls())
        .allSatisfy(call -> assertThat(Json.parse(call.arguments()).isJsonObject()).isTrue());
    if (response.finish() != Model.Finish.COMPLETE && !message.calls().isEmpty()) {
      assertThat(message.calls().get(message.calls().size() - 1).defect())
          .as("half a call never runs")
          .isNotNull();
    }
    Entry entry = new Entry.Assistant(message, response.usage(), false);
    assertThat(Json.read(new String(Json.write(entry).getBytes(UTF_8), UTF_8), Entry.class))
        .isEqualTo(entry);
  }
}
