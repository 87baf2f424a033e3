package dev.midturn.config;

import java.net.URI;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of a model's name before the first slash: whose API it speaks, and by default where. */
public enum Provider {
  OPENAI("OpenAI", Api.CHAT, "https://api.openai.com/v1", "OPENAI_API_KEY", 128_000),
  ANTHROPIC("Anthropic", Api.MESSAGES, "https://api.anthropic.com", "ANTHROPIC_API_KEY", 200_000),
  GOOGLE(
      "Google",
      Api.GEMINI,
      "https://generativelanguage.googleapis.com/v1beta",
      "GEMINI_API_KEY",
      1_000_000),
  OPENROUTER("OpenRouter", Api.CHAT, "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", 128_000),
  DEEPSEEK("DeepSeek", Api.CHAT, "https://api.deepseek.com", "DEEPSEEK_API_KEY", 128_000),
  MISTRAL("Mistral", Api.CHAT, "https://api.mistral.ai/v1", "MISTRAL_API_KEY", 128_000),
  OLLAMA("Ollama", Api.OLLAMA, "http://127.0.0.1:11434", null, 32_768),
  /** OpenAI's models on the user's ChatGPT plan, with a sign-in in place of a key. */
  CHATGPT("ChatGPT", Api.RESPONSES, "https://api.openai.com/v1", null, 128_000);

  private final String title;
  private final Api api;
  private final String defaultUrl;
  private final @Nullable String keyVariable;
  private final int defaultWindow;

  Provider(
      String title, Api api, String defaultUrl, @Nullable String keyVariable, int defaultWindow) {
    this.title = title;
    this.api = api;
    this.defaultUrl = defaultUrl;
    this.keyVariable = keyVariable;
    this.defaultWindow = defaultWindow;
  }

  /** The provider of a {@code PROVIDER/NAME}, or null if {@code model} is not one. */
  public static @Nullable Provider of(String model) {
    for (Provider provider : values()) {
      if (model.startsWith(provider.prefix()) && model.length() > provider.prefix().length()) {
        return provider;
      }
    }
    return null;
  }

  /** The provider whose official server is at {@code url}, or null if it is nobody's. */
  public static @Nullable Provider at(URI url) {
    return Stream.of(values()).filter(provider -> provider.isAt(url)).findFirst().orElse(null);
  }

  /** Whether {@code url} leads to its official server. OpenAI and ChatGPT share theirs. */
  boolean isAt(URI url) {
    return defaultUrl().getScheme().equalsIgnoreCase(url.getScheme())
        && defaultUrl().getRawAuthority().equalsIgnoreCase(url.getRawAuthority());
  }

  public String title() {
    return title;
  }

  /** Its name in a model's name, and in the models.dev catalogue. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String prefix() {
    return id() + "/";
  }

  /** The API that its models use at {@code url}, unless the user names another. */
  public Api apiAt(URI url) {
    return this == OPENAI && at(url) == OPENAI ? Api.RESPONSES : api;
  }

  /** Whether the user has a choice of OpenAI's two APIs. */
  boolean isOpenAiStyle() {
    return api == Api.CHAT;
  }

  public URI defaultUrl() {
    return URI.create(defaultUrl);
  }

  public @Nullable String keyVariable() {
    return keyVariable;
  }

  /** The context window that is assumed for an unknown model. */
  public int defaultWindow() {
    return defaultWindow;
  }
}
