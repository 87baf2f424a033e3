package dev.midturn.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.Message;
import dev.midturn.port.Model;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Requests are written bit by bit as a conversation grows, which must not show in them. */
class GrowingRequestTest extends ModelFixture {
  @ParameterizedTest
  @CsvSource({
    "openai/m,api = chat",
    "mistral/m,",
    "openai/m,api = responses",
    "anthropic/m,",
    "google/m,",
    "ollama/m,"
  })
  void eachRequestHasTheBytesThatAFreshStartWouldSend(String name, String setting)
      throws Exception {
    String line = setting == null ? "" : setting;
    Model growing = open(name, line);
    List<Message> history = new ArrayList<>(List.of(user("start")));
    for (int step = 0; step < 6; step++) {
      history.addAll(STEERED.subList(1, 3 + step % 2));
      if (step == 4) {
        history.set(0, user("a summary"));
      }
      assertThat(bodyOf(growing, history)).isEqualTo(bodyOf(open(name, line), history));
    }
  }

  private String bodyOf(Model model, List<Message> history) {
    refuse("enough");
    assertThatThrownBy(() -> ask(model, history)).hasMessageContaining("enough");
    return server.received().get(server.received().size() - 1).body();
  }
}
