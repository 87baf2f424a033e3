package dev.midturn.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.midturn.port.Effort;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.Usage;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GeminiTest extends ModelFixture {
  @Test
  void signaturesGoBackOnTheirPartsAndASteerHasAContentOfItsOwn() throws Exception {
    answer(
        "STOP",
        "{'text':'hm','thought':true}",
        "{'text':'Read'}",
        "{'text':'ing.'}",
        "{'functionCall':{'name':'read','args':{'a':1}},'thoughtSignature':'S'}",
        "{'functionCall':{'id':'g2','name':'read'}}",
        "{'text':''}");
    answer("STOP");
    effort = Effort.LOW;
    Model model = open("google/gemini-3");
    Model.Response first = ask(model, List.of(IMAGE_PROMPT));
    assertThat(heard).containsExactly("thought:hm", "Read", "ing.");
    assertThat(first.usage()).isEqualTo(new Usage(100, 12, 60, 0));
    List<Message.Call> calls = first.message().calls();
    ask(
        model,
        List.of(
            IMAGE_PROMPT,
            first.message(),
            new Message.Result(calls.get(0).id(), "one", false),
            new Message.Result("g2", "no", true),
            user("steer")));
    StubServer.Received request = server.received().get(1);
    assertThat(request.target()).isEqualTo("/models/gemini-3:streamGenerateContent?alt=sse");
    assertThat(request.headers())
        .containsEntry("X-goog-api-key", List.of(KEY))
        .doesNotContainKey("Authorization");
    assertThat(request.json())
        .isEqualTo(
            json(
                """
        {'systemInstruction':{'parts':[{'text':'sys'}]},
         'generationConfig':{'thinkingConfig':{'includeThoughts':true,'thinkingLevel':'low'}},
         'tools':[{'functionDeclarations':[{'name':'read','description':'Reads.','parametersJsonSchema':{'type':'object','properties':{}}}]}],
         'contents':[
          {'role':'user','parts':[{'text':'see'},{'inlineData':{'mimeType':'image/png','data':'QUJD'}}]},
          {'role':'model','parts':[{'text':'hm','thought':true},{'text':'Reading.'},
            {'functionCall':{'name':'read','args':{'a':1}},'thoughtSignature':'S'},{'functionCall':{'id':'g2','name':'read','args':{}}}]},
          {'role':'user','parts':[{'functionResponse':{'name':'read','response':{'output':'one'}}},
            {'functionResponse':{'id':'g2','name':'read','response':{'error':'no'}}}]},
          {'role':'user','parts':[{'text':'steer'}]}]}
        """));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'text':'ab'};{'text':'','thoughtSignature':'S'}",
        "{'text':'a','thoughtSignature':'S'};{'text':'b'}"
      })
  void aSignedPieceOfTextIsShownAsOneWithTheRestAndGoesBackApart(String parts) throws Exception {
    answer("STOP", parts.split(";", -1));
    answer("STOP");
    Message.Assistant first = ask("google/g").message();
    assertThat(first.text()).isEqualTo("ab");
    ask(open("google/g"), List.of(user("hi"), first, user("more")));
    assertThat(sent(1).getAsJsonArray("contents").get(1))
        .isEqualTo(json("{'role':'model','parts':[" + parts.replace(';', ',') + "]}"));
  }

  @Test
  void anotherModelsCallGetsTheStandInSignature() throws Exception {
    answer("STOP");
    ask(open("google/g"), STEERED);
    assertThat(sent(0).getAsJsonArray("contents").get(1))
        .isEqualTo(
            json(
                "{'role':'model','parts':[{'functionCall':{'name':'read','args':{'a':1}},'thoughtSignature':'skip_thought_signature_validator'}]}"));
  }

  @ParameterizedTest
  @CsvSource({
    "MAX_TOKENS,LENGTH",
    "CONTINUATION,LENGTH",
    "SAFETY,REFUSAL",
    "RECITATION,REFUSAL",
    "SPII,REFUSAL"
  })
  void theFinishReasonIsReported(String reason, Model.Finish finish) throws Exception {
    answer(reason);
    assertThat(ask("google/g").finish()).isEqualTo(finish);
  }

  @Test
  void aBlockedPromptIsARefusalAndAnUnknownEndingNoSuccess() throws Exception {
    events("{'promptFeedback':{'blockReason':'OTHER'}}");
    assertThat(ask("google/g").finish()).isEqualTo(Model.Finish.REFUSAL);
    answer("OTHER");
    assertThatThrownBy(() -> ask("google/g")).hasMessageContaining("OTHER");
  }

  @Test
  void aMalformedCallIsAskedForTwiceMore() {
    for (int i = 0; i < 3; i++) {
      answer("MALFORMED_FUNCTION_CALL");
    }
    assertThatThrownBy(() -> ask("google/g")).hasMessageContaining("MALFORMED_FUNCTION_CALL");
    assertThat(server.received()).hasSize(3);
  }

  private void answer(String reason, String... parts) {
    events(
        Stream.of(parts)
                .map(part -> "{'candidates':[{'content':{'parts':[" + part + "]}}]}\n")
                .collect(joining())
            + "{'candidates':[{'finishReason':'"
            + reason
            + "'}],'usageMetadata':{'promptTokenCount':100,'cachedContentTokenCount':60,'candidatesTokenCount':5,'thoughtsTokenCount':7}}");
  }
}
