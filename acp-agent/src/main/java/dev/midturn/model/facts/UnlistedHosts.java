package dev.midturn.model.facts;

import static java.util.Map.entry;

import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The hosts of providers whose address the catalogue does not give, because their SDK knows it or
 * because each customer has one of their own. Their facts are filed under the provider's id.
 */
final class UnlistedHosts {
  private static final Map<String, String> BY_ID =
      Map.ofEntries(
          entry("aihubmix", "aihubmix\\.com"),
          entry("amazon-bedrock", "bedrock-runtime\\.[\\w-]+\\.amazonaws\\.com"),
          entry("azure", ".+\\.(openai|services\\.ai)\\.azure\\.com"),
          entry("azure-cognitive-services", ".+\\.cognitiveservices\\.azure\\.com"),
          entry("cerebras", "api\\.cerebras\\.ai"),
          entry("cloudflare-ai-gateway", "gateway\\.ai\\.cloudflare\\.com"),
          entry("cloudflare-workers-ai", "api\\.cloudflare\\.com"),
          entry("cohere", "api\\.cohere\\.(com|ai)"),
          entry("deepinfra", "api\\.deepinfra\\.com"),
          entry("google-vertex", "([\\w-]+-)?aiplatform\\.googleapis\\.com"),
          entry("groq", "api\\.groq\\.com"),
          entry("perplexity", "api\\.perplexity\\.ai"),
          entry("togetherai", "api\\.together\\.(xyz|ai)"),
          entry("venice", "api\\.venice\\.ai"),
          entry("vercel", "ai-gateway\\.vercel\\.sh"),
          entry("xai", "(.+\\.)?api\\.x\\.ai"));

  private UnlistedHosts() {}

  /** Where the facts of the provider {@code id} are filed, if it is one of these. */
  static Optional<URI> keyOf(String id) {
    return Optional.of(id)
        .filter(BY_ID::containsKey)
        .map(known -> URI.create("catalogue://" + known));
  }

  /** Where the facts of the server at {@code url} are filed, if it is one of these. */
  static Optional<URI> keyOf(URI url) {
    String host = String.valueOf(url.getHost()).toLowerCase(Locale.ROOT);
    return BY_ID.entrySet().stream()
        .filter(provider -> host.matches(provider.getValue()))
        .findFirst()
        .flatMap(provider -> keyOf(provider.getKey()));
  }
}
