package dev.midturn.config;

import java.net.URI;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A kind of model server: the part of a model's name before the first slash. */
public enum Provider {
  OPENAI("https://api.openai.com/v1", "OPENAI_API_KEY", 128_000),
  ANTHROPIC("https://api.anthropic.com", "ANTHROPIC_API_KEY", 200_000),
  OLLAMA("http://127.0.0.1:11434", null, 32_768);

  private final String defaultUrl;
  private final @Nullable String keyVariable;
  private final int defaultWindow;

  Provider(String defaultUrl, @Nullable String keyVariable, int defaultWindow) {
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

  public String prefix() {
    return name().toLowerCase(Locale.ROOT).concat("/");
  }

  public URI defaultUrl() {
    return URI.create(defaultUrl);
  }

  public @Nullable String keyVariable() {
    return keyVariable;
  }

  public int defaultWindow() {
    return defaultWindow;
  }
}
