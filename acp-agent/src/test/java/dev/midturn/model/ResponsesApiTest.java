package dev.midturn.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.config.Option;
import dev.midturn.port.Effort;
import dev.midturn.port.Message;
import dev.midturn.port.Model;
import dev.midturn.port.ModelException;
import dev.midturn.port.Usage;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResponsesApiTest extends ModelFixture {
  private static final String DONE =
      "{'type':'response.completed','response':{'usage':{'input_tokens':100,'output_tokens':9,'input_tokens_details':{'cached_tokens':60,'cache_write_tokens':30}}}}";
  private static final String REASONS =
      """
      {'type':'response.output_item.added','item':{'type':'reasoning','id':'rs_1'}}
      {'type':'response.reasoning_summary_text.delta','delta':'hm'}
      {'type':'response.output_item.done','item':{'type':'reasoning','id':'rs_1','summary':[{'type':'summary_text','text':'hm'}],'encrypted_content':'SEALED'}}
      """;
  private static final String SPEAKS_AND_CALLS =
      """
      {'type':'response.output_item.added','item':{'type':'message','id':'msg_1'}}
      {'type':'response.output_text.delta','delta':'Read'}
      {'type':'response.output_item.done','item':{'type':'message','id':'msg_1','phase':'commentary','content':[{'type':'output_text','text':'Reading.'}]}}
      {'type':'response.unheard_of','item':{'type':'other','content':1}}
      {'type':'response.output_item.added','item':{'type':'function_call','id':'fc_1','call_id':'c1','name':'read'}}
      {'type':'response.output_item.done','item':{'type':'function_call','id':'fc_1','call_id':'c1','name':'read','arguments':'{}'}}
      """;

  @BeforeEach
  void useResponses() {
    flags.put(Option.API, "responses");
  }

  @Test
  void itemsGoBackWholeAndInOrderAndASteerFollowsTheResults() throws Exception {
    effort = Effort.MEDIUM;
    Model.Response first = secondRequestAfter(REASONS + SPEAKS_AND_CALLS, "openai/m");
    assertThat(heard).startsWith("thought:hm", "Read", "ing.");
    assertThat(first.usage()).isEqualTo(new Usage(100, 9, 60, 30));
    assertThat(server.received().get(1).target()).isEqualTo("/responses");
    assertThat(sent(1))
        .isEqualTo(
            json(
                """
        {'model':'m','instructions':'sys','stream':true,'store':false,'prompt_cache_key':'session',
         'reasoning':{'effort':'medium','summary':'auto'},'include':['reasoning.encrypted_content'],
         'tools':[{'type':'function','name':'read','description':'Reads.','parameters':{'type':'object','properties':{}},'strict':false}],
         'input':[
          {'type':'message','role':'user','content':[{'type':'input_text','text':'see'},{'type':'input_image','image_url':'data:image/png;base64,QUJD','detail':'auto'}]},
          {'type':'reasoning','id':'rs_1','summary':[{'type':'summary_text','text':'hm'}],'encrypted_content':'SEALED'},
          {'type':'message','role':'assistant','id':'msg_1','status':'completed','phase':'commentary','content':[{'type':'output_text','text':'Reading.','annotations':[]}]},
          {'type':'function_call','id':'fc_1','call_id':'c1','name':'read','arguments':'{}'},
          {'type':'function_call_output','call_id':'c1','output':'done'},
          {'type':'message','role':'user','content':[{'type':'input_text','text':'steer'}]}]}
        """));
  }

  @Test
  void anotherModelGetsNeitherTheReasoningNorTheIdsThatNeedIt() throws Exception {
    secondRequestAfter(REASONS + SPEAKS_AND_CALLS, "openai/other");
    assertThat(server.received().get(1).body())
        .contains("Reading.", "c1")
        .doesNotContain("SEALED", "rs_1", "msg_1", "fc_1");
  }

  @Test
  void reasoningWithOnlyAnIdIsLeftOutWithTheIdsAfterIt() throws Exception {
    secondRequestAfter(REASONS.replace("'SEALED'", "null") + SPEAKS_AND_CALLS, "openai/m");
    assertThat(server.received().get(1).body())
        .contains("commentary")
        .doesNotContain("rs_1", "msg_1", "fc_1");
  }

  @Test
  void reasoningThatNothingFollowsIsLeftOut() throws Exception {
    secondRequestAfter(SPEAKS_AND_CALLS + REASONS, "openai/m");
    assertThat(server.received().get(1).body()).contains("Reading.").doesNotContain("rs_1");
  }

  @ParameterizedTest
  @CsvSource({"max_output_tokens,LENGTH", "content_filter,REFUSAL"})
  void aCallInAnIncompleteResponseDoesNotRun(String reason, Model.Finish finish) throws Exception {
    events(
        SPEAKS_AND_CALLS
            + "{'type':'response.incomplete','response':{'incomplete_details':{'reason':'"
            + reason
            + "'}}}");
    Model.Response response = ask("openai/m");
    assertThat(response.finish()).isEqualTo(finish);
    assertThat(response.message().calls().get(0).defect()).contains("cut off");
  }

  @Test
  void aCallWhoseEndNeverCameDoesNotRun() throws Exception {
    events(
        "{'type':'response.output_item.added','item':{'type':'function_call','call_id':'c1','name':'read'}}\n"
            + DONE);
    assertThat(ask("openai/m").message().calls().get(0).defect()).contains("cut off");
  }

  @Test
  void aFailedResponseIsReportedInItsOwnWords() {
    events(
        "{'type':'response.failed','response':{'error':{'code':'invalid_prompt','message':'Not so'}}}");
    assertThatThrownBy(() -> ask("openai/m")).hasMessageContaining("Not so (invalid_prompt)");
  }

  @Test
  void anAccountThatMayNotHaveSummariesIsNotAskedForThem() throws Exception {
    refuse("Your organization must be verified to generate reasoning summaries.");
    events(DONE);
    ask("openai/m");
    assertThat(sent(1).keySet()).contains("include").doesNotContain("reasoning");
  }

  @CanIgnoreReturnValue
  private Model.Response secondRequestAfter(String response, String next) throws ModelException {
    events(response + DONE);
    events(DONE);
    Model.Response first = ask(open("openai/m"), List.of(IMAGE_PROMPT));
    ask(
        open(next),
        List.of(
            IMAGE_PROMPT, first.message(), new Message.Result("c1", "done", false), user("steer")));
    return first;
  }
}
