package dev.midturn.config;

import java.util.Locale;

/** A setting that can be a flag, a {@code MIDTURN_*} variable or a line of the config file. */
public enum Option {
  MODEL(
      "PROVIDER/NAME",
      "The model, such as openai/NAME, anthropic/NAME, google/NAME, ollama/NAME or demo."),
  BASE_URL("URL", "The model server's address."),
  API(
      "chat|responses",
      "Which of OpenAI's APIs to use (default: responses at OpenAI, chat elsewhere)."),
  EFFORT(
      "LEVEL",
      "How hard the model thinks: none, minimal, low, medium, high, xhigh or max (default: the provider's)."),
  APPROVE(
      "auto|ask|edits|all|none|plan", "Which tool calls run without a question (default: auto)."),
  SANDBOX_WRITE("FOLDERS", "More folders that sandboxed commands may change, separated by commas."),
  SANDBOX_READ("PATHS", "Folders and files that the sandbox would hide, and commands may read."),
  ALLOW_HOSTS("HOSTS", "Hosts that sandboxed commands may reach unasked, separated by commas."),
  STEER_TIMING(
      "hold|after-batch",
      "Whether a typed steer holds the calls that have not started (default: hold)."),
  NOTIFY("COMMAND", "A shell command to run when a question opens or a turn ends."),
  MAX_REQUESTS("N", "Model requests that one turn may make (default: 200)."),
  MAX_SECONDS("N", "Seconds that one turn may take."),
  MAX_TOKENS("N", "Tokens that one turn may use."),
  MAX_COST("X", "US dollars that one turn may cost."),
  MAX_PENDING("N", "Inputs that may wait in a session (default: 100)."),
  MAX_RECEIPTS(
      "N", "Inputs after which a session refuses those in zcoder's protocol (default: 1000)."),
  CONTEXT_WINDOW("N", "Tokens that the model can hold."),
  IDLE_TIMEOUT("SECONDS", "How long the model server may stay silent (default: 600)."),
  CATALOGUE_URL("URL", "Where `setup` and `models` get limits and prices (default: models.dev).");

  private final String valueLabel;
  private final String description;

  Option(String valueLabel, String description) {
    this.valueLabel = valueLabel;
    this.description = description;
  }

  public String flag() {
    return "--" + key();
  }

  public String valueLabel() {
    return valueLabel;
  }

  public String description() {
    return description;
  }

  public String variable() {
    return "MIDTURN_" + name();
  }

  /** The name in the config file. */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
