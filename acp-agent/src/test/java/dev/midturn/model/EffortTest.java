package dev.midturn.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.Effort;
import dev.midturn.port.Model;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EffortTest extends ModelFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      openai/m|XHIGH|reasoning_effort|'xhigh'
      openai/m|NONE|reasoning_effort|'none'
      anthropic/m|MAX|output_config|{'effort':'max'}
      anthropic/m|NONE|thinking|{'type':'disabled'}
      google/m|MINIMAL|generationConfig|{'thinkingConfig':{'includeThoughts':true,'thinkingLevel':'minimal'}}
      google/m|NONE|generationConfig|{'thinkingConfig':{'includeThoughts':false,'thinkingBudget':0}}
      ollama/m|NONE|think|false
      """)
  void eachApiGetsTheLevelInItsOwnWords(String model, Effort level, String field, String value) {
    effort = level;
    server.reply(401, "no");
    assertThatThrownBy(() -> ask(model)).hasMessageContaining("401");
    assertThat(sent(0).get(field)).isEqualTo(json(value));
  }

  @Test
  void aRefusedLevelGivesWayToTheNearestAndLeavesTheOthersInUse() throws Exception {
    refuse("Unsupported value: 'reasoning_effort' does not support 'max' with this model.");
    refuse("Unsupported value: 'reasoning_effort' does not support 'xhigh' with this model.");
    server.says("ok");
    server.says("ok");
    Model model = open("openai/m");
    effort = Effort.MAX;
    ask(model, STEERED);
    effort = Effort.LOW;
    ask(model, STEERED);
    assertThat(server.received())
        .map(request -> request.json().get("reasoning_effort").getAsString())
        .containsExactly("max", "xhigh", "high", "low");
    assertThat(notices).last().asString().endsWith("Going on with the effort high.");
  }

  @Test
  void aClaudeThatAlwaysThinksKeepsAdaptiveThinking() throws Exception {
    refuse("thinking.type.disabled is not supported for this model. Use thinking.type.adaptive");
    refuse("output_config.effort: Input should be low, medium, high, xhigh or max");
    events("{'type':'message_delta','delta':{'stop_reason':'end_turn'}}");
    effort = Effort.NONE;
    ask("anthropic/m");
    assertThat(sent(2).getAsJsonObject("thinking").get("type")).isEqualTo(json("'adaptive'"));
    assertThat(sent(2).get("output_config")).isEqualTo(json("{'effort':'low'}"));
  }
}
