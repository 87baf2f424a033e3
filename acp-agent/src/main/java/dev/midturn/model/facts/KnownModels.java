package dev.midturn.model.facts;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.config.Api;
import dev.midturn.config.Endpoint;
import dev.midturn.config.ModelSettings;
import dev.midturn.config.Provider;
import dev.midturn.config.Settings;
import dev.midturn.port.ModelException;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** What has been fetched about models. Only the {@code refresh} methods use the network. */
public final class KnownModels {
  private final Settings settings;
  private final FactsFile servers;
  private final FactsFile catalogue;

  public KnownModels(Settings settings) {
    this.settings = settings;
    this.servers = new FactsFile(settings.home().cacheDir().resolve("server-models.tsv"));
    this.catalogue = new FactsFile(settings.home().cacheDir().resolve("catalogue.tsv"));
  }

  /** For a gateway that the catalogue does not know, the facts of the provider's own model hold. */
  public ModelFacts factsOf(ModelSettings model) {
    Endpoint endpoint = model.endpoint();
    if (endpoint.api() == Api.OLLAMA) {
      return ModelFacts.UNKNOWN; // We choose its window, and a large one costs the user's RAM.
    }
    ModelFacts listed =
        catalogue
            .find(endpoint.url(), model.id())
            .or(
                () ->
                    UnlistedHosts.keyOf(endpoint.url())
                        .flatMap(key -> catalogue.find(key, model.id())))
            .or(() -> catalogue.find(endpoint.provider().defaultUrl(), model.id()))
            .orElse(ModelFacts.UNKNOWN);
    ModelFacts facts =
        servers.find(keyOf(endpoint), model.id()).orElse(ModelFacts.UNKNOWN).or(listed);
    // A plan is not paid by the token.
    return endpoint.provider() == Provider.CHATGPT
        ? new ModelFacts(
            facts.window(), facts.maxOutput(), null, facts.takesImages(), facts.reasons())
        : facts;
  }

  /** Fetches the catalogue, and returns how many models it has that can use tools. */
  @CanIgnoreReturnValue
  public int refreshCatalogue() throws IOException {
    URI url = settings.catalogueUrl();
    Map<URI, Map<String, ModelFacts>> fetched = Catalogue.fetch(url, settings.proxyFor(url));
    catalogue.save(fetched);
    return fetched.values().stream().mapToInt(Map::size).sum();
  }

  /** Fetches a server's own list, and returns the ids in its order. */
  public List<String> refreshServer(Endpoint endpoint) throws ModelException, IOException {
    Map<String, ModelFacts> listed = ServerList.fetch(endpoint);
    servers.save(Map.of(keyOf(endpoint), listed));
    return List.copyOf(listed.keySet());
  }

  /** At OpenAI's one address, a plan has other models and windows than an API key has. */
  private static URI keyOf(Endpoint endpoint) {
    return endpoint.provider() == Provider.CHATGPT ? URI.create("plan://chatgpt") : endpoint.url();
  }
}
