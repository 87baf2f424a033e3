package dev.midturn.it.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.midturn.auth.ScriptedOpenAi;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.it.BlackBox;
import dev.midturn.model.StubServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;

/** A proxy leads OpenAI's two hosts to a scripted server, so the built-in addresses are tested. */
class ChatGptIT extends BlackBox {
  private static final String ANSWER =
      "{\"type\":\"response.output_text.delta\",\"delta\":\"ok\"}\n{\"type\":\"response.completed\"}";

  private final HeldCertificate certificate =
      new HeldCertificate.Builder()
          .addSubjectAlternativeName("auth.openai.com")
          .addSubjectAlternativeName("api.openai.com")
          .build();

  @Test
  void setupSignsInAndARunRenewsItsTokenUntilTheSignOut() throws IOException {
    try (StubServer server =
            new StubServer(
                new HandshakeCertificates.Builder()
                    .heldCertificate(certificate)
                    .build()
                    .sslContext());
        Tunnel proxy = new Tunnel(HttpUrl.get(server.url()).port())) {
      stage
          .environment()
          .putAll(
              Map.of(
                  "HTTPS_PROXY",
                  proxy.url(),
                  "SSL_CERT_FILE",
                  stage.write("root.pem", certificate.certificatePem()).toString(),
                  "MIDTURN_CATALOGUE_URL",
                  "/no/catalogue",
                  "OPENAI_API_KEY",
                  "sk-must-not-be-charged"));
      ScriptedOpenAi openAi = new ScriptedOpenAi(server, "https://auth.openai.com");
      signInWithSetup(server, openAi);

      server.reply(401, "");
      openAi.renews(2);
      server.reply(
          400,
          "{\"error\":{\"code\":\"subscription_sharing_unsupported_capability\",\"message\":\"tools\"}}");
      server.events(ANSWER);
      assertThat(midturn("run", "-p", "hi").output()).contains("ok");
      List<StubServer.Received> run = server.received().subList(5, 9);
      assertThat(fields(run.get(1).body()))
          .containsExactlyInAnyOrder("grant_type", "client_id", "refresh_token", "resource");
      assertThat(run.get(3).headers().getFirst("Authorization")).isEqualTo("Bearer access-2");
      assertThat(run.get(3).body())
          .contains("\"store\":false", "\"stream\":true", "\"tools\":[{\"type\":\"namespace\"")
          .doesNotContain("max_output_tokens", "\"role\":\"system\"");

      server.reply(
          429,
          "{\"error\":{\"code\":\"subscription_sharing_usage_limit_exceeded\",\"message\":\"access-2\"}}");
      assertThat(midturn("run", "-p", "hi").errors())
          .contains("chatgpt.com/settings/usage")
          .doesNotContain("access-2");

      server.reply(200, "");
      assertThat(midturn("setup", "--sign-out").output()).contains("Signed out of ChatGPT.");
      assertThat(server.received().get(10).body()).contains("token=refresh-2");
      assertThat(midturn("run", "-p", "hi").errors()).contains("not signed in", "midturn setup");
      assertThat(server.received())
          .hasSize(11)
          .noneMatch(request -> request.headers().entrySet().toString().contains("sk-must"));
    }
  }

  /** The names of the parameters are those that pi 1.12 sends. */
  private void signInWithSetup(StubServer server, ScriptedOpenAi openAi) {
    openAi.describesItself();
    Child setup = stage.spawn(Midturn.command("setup"));
    setup.writeLine("chatgpt");
    HttpUrl page = SignInPage.shownBy(setup);
    assertThat(page.toString()).startsWith("https://auth.openai.com/api/accounts/authorize?");
    assertThat(page.queryParameterNames())
        .containsExactlyInAnyOrder(
            "client_id agent_name_hint ext_agent_host_id response_type redirect_uri resource scope state code_challenge code_challenge_method nonce"
                .split(" ", -1));
    String callback = openAi.approves(page);
    server.reply(
        200,
        "{\"models\":[{\"slug\":\"h\",\"visibility\":\"hide\"},{\"slug\":\"m\",\"visibility\":\"list\",\"context_window\":272000}]}");
    server.events(ANSWER);
    setup.writeLine(callback);
    setup.writeLine("1");
    assertThat(setup.awaitEnd()).isZero();
    assertThat(setup.output())
        .contains("Signed in as me@example.com", "Checking chatgpt/m", "272,000 tokens");
    StubServer.Received exchange = server.received().get(1);
    assertThat(exchange.target()).isEqualTo("/api/accounts/oauth/token");
    assertThat(fields(exchange.body()))
        .containsExactlyInAnyOrder(
            "grant_type", "client_id", "code", "code_verifier", "redirect_uri", "resource");
    assertThat(exchange.body()).contains("client_id=oaiapp_1");
  }

  private static Iterable<String> fields(String form) {
    return HttpUrl.get("http://form/?" + form).queryParameterNames();
  }
}
