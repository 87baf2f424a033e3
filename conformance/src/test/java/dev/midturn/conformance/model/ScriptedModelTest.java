package dev.midturn.conformance.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The server must notice a malformed request, or every scenario's silence on that means nothing.
 */
class ScriptedModelTest {
  private final ScriptedModel model = new ScriptedModel();

  @AfterEach
  void stop() {
    model.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          chat/completions | {'role':'assistant','tool_calls':[{'id':'a','function':{'arguments':'{}'}}]},{'role':'user','content':'x'} | no result follows
          chat/completions | {'role':'assistant','tool_calls':[{'id':'a','function':{'arguments':'{'}}]},{'role':'tool','tool_call_id':'a'} | not JSON
          chat/completions | {'role':'tool','tool_call_id':'a'} | answers no open call
          chat/completions | {'role':'assistant','content':''},{'role':'user','content':'x'} | no text
          chat/completions | {'role':'assistant','content':'x'} | nothing to answer
          messages | {'role':'assistant','content':[{'type':'tool_use','id':'a','input':{}}]},{'role':'user','content':[{'type':'text','text':'x'},{'type':'tool_result','tool_use_id':'a'}]} | no result follows
          messages | {'role':'assistant','content':[{'type':'thinking','thinking':'x'}]},{'role':'user','content':'x'} | not valid
          """)
  void notesWhatAProviderWouldRefuse(String path, String rest, String fault) throws Exception {
    model.agree();
    String body =
        "{'model':'m','stream':true,'max_tokens':9,'messages':[{'role':'user','content':'hi'},"
            + rest
            + "]}";
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(model.url() + "/" + path))
            .version(HttpClient.Version.HTTP_1_1)
            .header("anthropic-version", "2023-06-01")
            .POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
            .build();

    String answer =
        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body();

    assertThat(answer).contains("\"ok\"");
    assertThat(model.faults()).singleElement().asString().contains(fault);
  }
}
