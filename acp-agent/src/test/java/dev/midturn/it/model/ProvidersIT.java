package dev.midturn.it.model;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.conformance.harness.AcpClient;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Call;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.inbox.MidturnInbox;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ModelRequest;
import dev.midturn.conformance.model.ModelRequest.Role;
import dev.midturn.conformance.model.ScriptedModel;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.it.BlackBox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** A session's life through each API, against scripted servers that note what real ones refuse. */
class ProvidersIT extends BlackBox {
  private static final List<String> MODELS =
      List.of(
          "openai/responses", "google/gemini", "anthropic/claude", "openai/chat", "ollama/local");

  @BeforeEach
  void configureAllModels() {
    configure(
        MODELS.stream()
            .map(
                name ->
                    "["
                        + name
                        + "]\nbase-url = "
                        + model.url()
                        + (name.endsWith("responses") ? "\napi = responses\n" : "\n"))
            .collect(joining()));
  }

  @ParameterizedTest
  @FieldSource("MODELS")
  void aCodingTaskGoesOnAfterASteerAKillAndAReload(String name) {
    stage.write("greet.txt", "Helo\n");
    AcpSession session = start("--model", name).newSession();
    session.prompt("Fix the greeting");
    Exchange step = model.next();
    new MidturnInbox(session).steer("Say Bonjour");
    step.think("First look.").stream("Looking.")
        .call(ToolUse.of("read_file", "path", "greet.txt"), ToolUse.of("list_files"));
    step = model.next();
    assertThat(step.shape())
        .containsExactly("user:Fix the greeting", "assistant", "tool", "tool", "user:Say Bonjour");
    step.think("Now write.")
        .call(
            ToolUse.of(
                "edit_file", "path", "greet.txt", "old_text", "Helo", "new_text", "Bonjour"));
    ModelRequest beforeKill = model.next().think("Lost.").request();
    stage.crash();

    AcpSession reloaded = start().load(session.id());
    Call turn = reloaded.prompt("Go on");
    step = model.next();
    assertThat(step.request().messages())
        .startsWith(beforeKill.messages().toArray(ModelRequest.Entry[]::new));
    assertThat(step.request().body().keys()).isEqualTo(beforeKill.body().keys());
    assertThat(step.request().body().toString()).containsSubsequence("First look.", "Now write.");
    step.say("Done.");
    assertThat(turn.stopReason()).isEqualTo("end_turn");
    assertThat(stage.read("greet.txt")).isEqualTo("Bonjour\n");
  }

  @Test
  void aSessionCanChangeToAnyOtherProviderInTheMiddleOfAStep() {
    AcpSession session = start().newSession();
    for (String name : Stream.concat(MODELS.stream(), MODELS.stream()).toList()) {
      session.configure("model", name).result();
      Call turn = session.prompt("Go on");
      Exchange step = model.next();
      assertThat(MODELS)
          .filteredOn(author -> step.request().body().toString().contains("Thought of " + author))
          .isSubsetOf(name);
      step.think("Thought of " + name).call(ToolUse.of("list_files"));
      model.next().think("Cut short.");
      session.cancel();
      turn.result();
    }
    assertThat(model.lastRequest().texts(Role.TOOL)).hasSize(2 * MODELS.size());
  }

  @Test
  void aReopenedSessionStaysAtItsServerUnlessAFlagNamesAnotherModelAndThenSaysSo() {
    try (ScriptedModel own = new ScriptedModel()) {
      own.agree();
      model.agree();
      String id = start("--model", "openai/own", "--base-url", own.url()).newSession().id();
      stage.crash();
      start().load(id).ask("private");
      assertThat(own.requests()).hasSize(1);
      assertThat(model.requests()).isEmpty();
      stage.crash();

      AcpSession flagged = start("--model", "openai/chat").load(id);
      flagged.awaitUpdate("agent_message_chunk", "It now uses openai/chat at " + model.url());
      flagged.configure("effort", "high").result();
      flagged.ask("next");
      assertThat(model.lastRequest().body().get("model").text()).isEqualTo("chat");
      assertThat(model.lastRequest().body().get("reasoning_effort").text()).isEqualTo("high");
    }
  }

  @Test
  void aRetryIsCountedDownWhileSteeringAndCancelWork() {
    AcpSession session = start().newSession();
    Call turn = session.prompt("start");
    model.next().throttle(Duration.ofSeconds(60));
    session.awaitUpdate("tool_call", "again in 60 s");
    MidturnInbox inbox = new MidturnInbox(session);
    inbox.steer("meanwhile");
    session.awaitUpdate("tool_call_update", "again in 59 s");
    session.cancel();
    assertThat(turn.stopReason()).isEqualTo("cancelled");
    session.awaitUpdate("tool_call_update", "Stopped waiting");
    assertThat(inbox.pending()).hasSize(1);
  }

  @Test
  void modelsListsWhatTheCatalogueKnows() {
    Path catalogue =
        stage.write(
            "catalogue.json",
            "{\"anthropic\":{\"models\":{\"claude\":{\"limit\":{\"context\":1000000},\"cost\":{\"input\":5,\"output\":25}}}}}");
    Child listing = midturn("models", "anthropic", "--catalogue-url", catalogue.toString());
    assertThat(listing.output().lines())
        .contains(
            "  anthropic/claude  a context window of 1,000,000 tokens, $5.00 in and $25.00 out per million tokens",
            "  anthropic/scripted  a context window of 200,000 tokens (assumed), no known price");
  }

  private AcpClient start(String... options) {
    List<String> command =
        Midturn.command(Stream.concat(Stream.of("acp"), Stream.of(options)).toArray(String[]::new));
    return stage.connect(on -> on.spawn(command)).initialize();
  }
}
