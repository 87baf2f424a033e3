package dev.midturn.config;

import java.util.Locale;

/** The API that a model server speaks. */
public enum Api {
  /** OpenAI's Chat Completions, which most other servers imitate. */
  CHAT,
  /** OpenAI's Responses. */
  RESPONSES,
  /** Anthropic's Messages. */
  MESSAGES,
  GEMINI,
  OLLAMA;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
