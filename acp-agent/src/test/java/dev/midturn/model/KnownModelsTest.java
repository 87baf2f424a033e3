package dev.midturn.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.config.Option;
import dev.midturn.config.Settings;
import dev.midturn.model.facts.KnownModels;
import dev.midturn.port.Model;
import dev.midturn.port.Usage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownModelsTest extends ModelFixture {
  private static final String CATALOGUE =
      """
      {'odd':7,
       'anthropic':{'models':{
         'odd':{'limit':'none'},
         'big':{'tool_call':true,'reasoning':true,'limit':{'context':1000000,'output':128000},
                'cost':{'input':5,'output':25,'cache_read':0.5,'tiers':[{'tier':{'size':200000},'input':10,'output':50}]}}}},
       'openai':{'models':{'blind':{'modalities':{'input':['text']},'limit':{'context':400000,'input':272000,'output':0}}}}}
      """;

  @Test
  void theCatalogueGivesLimitsPricesAndAbilitiesAndIsNotAskedAgainForATurn() throws Exception {
    fetchCatalogue();
    Model model = open("anthropic/big");
    assertThat(model.contextWindow()).isEqualTo(1_000_000);
    assertThat(model.cost(new Usage(100_000, 1_000_000, 100_000, 0))).isEqualTo(25.05);
    assertThat(model.cost(new Usage(1_000_000, 0, 0, 0))).isEqualTo(10);
    events("{'type':'message_delta','delta':{'stop_reason':'end_turn'}}");
    ask(model, STEERED);
    assertThat(sent(1).get("max_tokens").getAsInt()).isEqualTo(128_000);

    Model blind = open("openai/blind");
    server.says("ok");
    ask(blind, List.of(IMAGE_PROMPT));
    assertThat(blind.contextWindow()).isEqualTo(272_000);
    assertThat(server.received())
        .hasSize(3)
        .last()
        .matches(request -> !request.body().contains("QUJD"));
    assertThat(notices).singleElement().asString().contains("takes no images");
  }

  @Test
  void theConfigGoesBeforeTheServersListAndThatBeforeTheCatalogue() throws Exception {
    fetchCatalogue();
    list("anthropic/big", "{'data':[{'id':'big','max_input_tokens':500000}]}");
    assertThat(open("anthropic/big").contextWindow()).isEqualTo(500_000);
    assertThat(open("anthropic/big").cost(Usage.NONE)).isZero();
    assertThat(open("anthropic/big", "context-window = 9000").contextWindow()).isEqualTo(9_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      openrouter/m|{'data':[{'id':'m','context_length':7000,'pricing':{'prompt':'0.000002','completion':'0'}}]}|2.0
      openrouter/m|{'data':[{'id':'m','context_length':7000,'pricing':{'prompt':'-1','completion':'-1'}}]}|
      google/m|{'models':[{'name':'models/e','supportedGenerationMethods':['embedContent']},{'name':'models/m','inputTokenLimit':7000}]}|
      mistral/m|{'data':[{'id':'m','max_context_length':7000,'capabilities':{'vision':true}}]}|
      openai/m|{'models':[{'name':'x'}],'data':[{'id':'m','meta':{'n_ctx':7000}},null]}|
      """)
  void eachServersListIsRead(String name, String listing, Double price) throws Exception {
    assertThat(list(name, listing)).containsExactly("m");
    assertThat(open(name).contextWindow()).isEqualTo(7_000);
    assertThat(open(name).cost(new Usage(1_000_000, 0, 0, 0))).isEqualTo(price);
  }

  @Test
  void aFailedFetchKeepsWhatWasKnownAndADamagedCacheGivesTheDefault() throws Exception {
    fetchCatalogue();
    server.reply(200, "{}");
    assertThatThrownBy(() -> new KnownModels(configure("openai/m")).refreshCatalogue())
        .hasMessageContaining("lists no providers");
    assertThat(open("anthropic/big").contextWindow()).isEqualTo(1_000_000);
    Path cache = home.resolve("cache/catalogue.tsv");
    Files.writeString(cache, Files.readString(cache).replace("}", ""));
    assertThat(open("anthropic/big").contextWindow()).isEqualTo(200_000);
  }

  @ParameterizedTest
  @CsvSource({
    "xai, https://api.x.ai/v1",
    "groq, https://api.groq.com/openai/v1",
    "azure, https://acme.openai.azure.com/openai/v1"
  })
  void aProviderThatTheCatalogueGivesNoAddressIsKnownByItsHost(String id, String url)
      throws Exception {
    Path catalogue = home.resolve("api.json");
    Files.writeString(
        catalogue, json("{'" + id + "':{'models':{'m':{'limit':{'context':7000}}}}}").toString());
    flags.put(Option.CATALOGUE_URL, catalogue.toString());
    baseUrl = url;
    new KnownModels(configure("openai/m")).refreshCatalogue();
    assertThat(open("openai/m").contextWindow()).isEqualTo(7_000);
    baseUrl = server.url();
    assertThat(open("openai/m").contextWindow()).isEqualTo(128_000);
  }

  private void fetchCatalogue() throws IOException {
    flags.put(Option.CATALOGUE_URL, server.url() + "/api.json");
    server.reply(200, CATALOGUE.replace('\'', '"'));
    assertThat(new KnownModels(configure("openai/m")).refreshCatalogue()).isEqualTo(2);
    assertThat(server.received().get(0).headers()).doesNotContainKey("Authorization");
  }

  @CanIgnoreReturnValue
  private List<String> list(String name, String listing) throws Exception {
    server.reply(200, listing.replace('\'', '"'));
    Settings settings = configure(name);
    return new KnownModels(settings).refreshServer(settings.model(name).endpoint());
  }
}
