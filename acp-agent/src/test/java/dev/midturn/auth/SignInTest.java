package dev.midturn.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.model.StubServer;
import dev.midturn.port.AbortSignal;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What must not be accepted, and what must survive, against scripted sign-in servers. */
@Timeout(30)
class SignInTest {
  private static final URI API = URI.create("https://api.example/v1");

  @TempDir Path folder;
  private final StubServer server = new StubServer();
  private final ScriptedOpenAi openAi = new ScriptedOpenAi(server, server.url());
  private final List<HttpUrl> pages = new ArrayList<>();
  private final AbortSignal abort = new AbortSignal();
  private SavedSignIn saved;
  private String addedToCallback = "";

  @BeforeEach
  void open() {
    saved = new SavedSignIn(folder, API, null);
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void aSecondSignInKeepsTheHostAndTheIssuedClient() throws IOException {
    assertThat(signIn()).isEqualTo("me@example.com");
    signIn();
    assertThat(pages)
        .map(page -> page.queryParameter("client_id"))
        .containsExactly("dynamic_agent_client", "oaiapp_1");
    assertThat(pages)
        .map(page -> page.queryParameter("agent_name_hint"))
        .containsExactly("midturn", null);
    assertThat(pages.get(1).queryParameter("ext_agent_host_id"))
        .startsWith("urn:uuid:")
        .isEqualTo(pages.get(0).queryParameter("ext_agent_host_id"));
    assertThat(new SavedSignIn(folder, URI.create("https://other.example/v1"), null).exists())
        .isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"nonce", "aud", "iss", "exp", "key", "scope", "callback's issuer"})
  void nothingIsSavedIfOnePartIsWrong(String part) {
    switch (part) {
      case "exp" -> openAi.claims.put(part, 1);
      case "key" -> openAi.signingKey = ScriptedOpenAi.newKey();
      case "scope" -> openAi.scope = "openid";
      case "callback's issuer" -> addedToCallback = "&iss=https://other.example";
      default -> openAi.claims.put(part, "other");
    }
    assertThatThrownBy(this::signIn).isInstanceOf(SignInException.class);
    assertThat(saved.exists()).isFalse();
  }

  @Test
  void anOutageKeepsTheSignInAndARefusalAsksForANewOne() throws IOException {
    signIn();
    server.reply(503, "");
    assertThatThrownBy(() -> saved.accessToken("access-1", abort))
        .isNotInstanceOf(SignInException.class);
    openAi.renews(2);
    assertThat(saved.accessToken("access-1", abort)).isEqualTo("access-2");
    assertThat(saved.accessToken("access-1", abort)).isEqualTo("access-2");
    server.reply(400, "{\"error\":\"invalid_grant\"}", "Content-Type", "application/json");
    assertThatThrownBy(() -> saved.accessToken("access-2", abort))
        .isInstanceOf(SignInException.class)
        .hasMessageContaining("invalid_grant");
    assertThat(server.received()).last().matches(request -> request.body().contains("refresh-2"));
  }

  @Test
  void aTokenThatIsDueIsRenewedAheadAndACancelDoesNotLoseTheNewOne() throws IOException {
    signIn();
    Client client = new Client("c", null, false, server.url(), null, API.toString());
    saved.save(new Credential(client, "old", "refresh-1", 0L));
    abort.raise();
    assertThatThrownBy(() -> saved.accessToken(null, abort))
        .isInstanceOf(AbortSignal.Aborted.class);
    openAi.renews(2);
    assertThat(saved.accessToken(null, new AbortSignal())).isEqualTo("access-2");
    assertThat(server.received())
        .filteredOn(request -> request.body().contains("refresh-1"))
        .hasSize(1);
  }

  /** SELF stands for the server's own address. */
  @ParameterizedTest
  @CsvSource({
    "https://bank.example, SELF, SELF, S256, not its address",
    "SELF/mc, SELF, SELF, S256, not its address",
    "SELF/mcp, http://plain.invalid, SELF, S256, needs https",
    "SELF/mcp, SELF, https://honest.example, S256, claims to be",
    "SELF/mcp, SELF, SELF, plain, PKCE",
    "SELF, SELF, SELF, S256, pass --client-id"
  })
  void anMcpServersMetadataIsChecked(
      String resource, String named, String issuer, String pkce, String problem) {
    server.reply(401, "");
    document("{'resource':'%s','authorization_servers':['%s']}".formatted(resource, named));
    document(
        "{'issuer':'%s','authorization_endpoint':'SELF/a','token_endpoint':'SELF/t','code_challenge_methods_supported':['%s']}"
            .formatted(issuer, pkce));
    McpSignIn signIn = new McpSignIn(URI.create(server.url() + "/mcp"), saved);
    assertThatThrownBy(
            () -> signIn.run(new McpSignIn.Options(null, 0, ""), (page, paste, done) -> {}))
        .isInstanceOf(SignInException.class)
        .hasMessageContaining(problem);
  }

  private void document(String json) {
    server.reply(200, json.replace('\'', '"').replace("SELF", server.url()));
  }

  @CanIgnoreReturnValue
  private String signIn() throws IOException {
    openAi.describesItself();
    return new ChatGptSignIn(URI.create(server.url()), API, folder, saved)
        .run(
            (page, paste, done) -> {
              pages.add(HttpUrl.get(page));
              assertThat(paste.test(openAi.approves(HttpUrl.get(page)) + addedToCallback)).isTrue();
            });
  }
}
