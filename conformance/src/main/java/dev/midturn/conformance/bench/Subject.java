package dev.midturn.conformance.bench;

import static java.util.Objects.requireNonNullElse;

import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.harness.Stage;
import dev.midturn.conformance.model.ScriptedModel;
import dev.midturn.conformance.support.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** An agent to measure, with default settings but for the address of the scripted model. */
enum Subject {
  MIDTURN(),
  CODEX("codex"),
  PI("pi"),
  PI_ACP("pi-acp", "pi"),
  OPENCODE("opencode");

  private static final String MODEL = ScriptedModel.NAME;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> programs;

  Subject(String... programs) {
    this.programs = List.of(programs);
  }

  boolean isInstalled() {
    return programs.stream().allMatch(name -> onPath(name).isPresent());
  }

  static Optional<Path> onPath(String program) {
    return Stream.of(requireNonNullElse(System.getenv("PATH"), "").split(":", -1))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** Points the stage's processes at its model, and at a home that lasts from round to round. */
  void configure(Stage stage, Path home) {
    Map<String, String> environment = stage.environment();
    environment.put("HOME", home.toString());
    String url = stage.model().url();
    switch (this) {
      case MIDTURN -> {
        environment.put("MIDTURN_HOME", home.resolve("midturn").toString());
        environment.remove("MIDTURN_APPROVE");
      }
      case CODEX -> {
        String config =
            """
            model = "%1$s"
            model_provider = "%1$s"
            sandbox_mode = "workspace-write"
            [model_providers.%1$s]
            name = "%1$s"
            base_url = "%2$s"
            wire_api = "responses"
            """;
        stage.write(home + "/config.toml", config.formatted(MODEL, url));
        environment.put("CODEX_HOME", home.toString());
        // At its best: it starts more slowly if it finds the system's bubblewrap.
        environment.put("PATH", stage.folder("empty").toString());
      }
      case PI, PI_ACP -> {
        Node provider =
            Node.object(
                "baseUrl",
                url,
                "api",
                "openai-completions",
                "apiKey",
                "none",
                "models",
                List.of(Node.object("id", MODEL)));
        write(home.resolve("models.json"), "providers", Node.object(MODEL, provider));
        write(home.resolve("settings.json"), "defaultProvider", MODEL, "defaultModel", MODEL);
        environment.put("PI_CODING_AGENT_DIR", home.toString());
        environment.put("PI_OFFLINE", "1");
      }
      case OPENCODE -> {
        Node provider =
            Node.object(
                "npm",
                "@ai-sdk/openai-compatible",
                "options",
                Node.object("baseURL", url),
                "models",
                Node.object(MODEL, Node.object()));
        Node config =
            Node.object("model", MODEL + "/" + MODEL, "provider", Node.object(MODEL, provider));
        environment.put("OPENCODE_CONFIG_CONTENT", config.toString());
        environment.put("OPENCODE_DISABLE_MODELS_FETCH", "1");
      }
    }
  }

  Driver start(Stage stage) {
    return start(stage, stage.workspace());
  }

  Driver start(Stage stage, Path folder) {
    return switch (this) {
      case MIDTURN -> new AcpDriver(stage.connect(Midturn.acp()), folder);
      case CODEX ->
          new CodexDriver(
              stage.spawn(folder, List.of(onPath("codex").orElseThrow().toString(), "app-server")));
      case PI -> new PiDriver(stage.spawn(folder, List.of("pi", "--mode", "rpc")));
      case PI_ACP -> new AcpDriver(stage.connect(on -> on.spawn(List.of("pi-acp"))), folder);
      case OPENCODE ->
          new AcpDriver(stage.connect(on -> on.spawn(List.of("opencode", "acp"))), folder);
    };
  }

  private static void write(Path file, Object... fields) {
    Uncheck.run(() -> Files.writeString(file, Node.object(fields).toString()));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
