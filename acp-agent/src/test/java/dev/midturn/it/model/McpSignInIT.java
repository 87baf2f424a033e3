package dev.midturn.it.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.midturn.conformance.harness.AcpSession;
import dev.midturn.conformance.harness.Child;
import dev.midturn.conformance.harness.Midturn;
import dev.midturn.conformance.model.Exchange;
import dev.midturn.conformance.model.ToolUse;
import dev.midturn.it.BlackBox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import okhttp3.FormBody;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against the authorization server of npm's {@code @modelcontextprotocol/sdk}. */
@EnabledIfSystemProperty(named = "midturn.node", matches = ".+", disabledReason = "needs -Pnode")
class McpSignInIT extends BlackBox {
  private final OkHttpClient browser = new OkHttpClient();
  private Process server;
  private String origin;

  @BeforeEach
  void startServer() throws IOException {
    server =
        new ProcessBuilder("node", System.getProperty("midturn.node") + "/oauth-mcp.mjs").start();
    origin = server.inputReader(UTF_8).readLine();
  }

  @AfterEach
  void stopServer() {
    server.destroyForcibly();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/old", "/new"})
  void aSessionsCallSurvivesTheExpiryOfItsTokenAndRunsOnce(String path) throws IOException {
    configure("[mcp docs]\nurl = " + origin + path);
    Child login = stage.spawn(Midturn.command("mcp", "login", "docs"));
    assertThat(get(SignInPage.shownBy(login).toString())).contains("go back to midturn");
    assertThat(login.awaitEnd()).isZero();
    assertThat(login.output()).contains("docs  ready, with 1 tool, signed in");

    AcpSession session = session("--approve", "all");
    session.prompt("start");
    Exchange first = model.next();
    expire();
    first.call(ToolUse.of("mcp__docs__count"));
    assertThat(model.next().request().last().text()).isEqualTo("call 1");
    assertThat(get(origin + "/counts")).contains("\"refreshed\":1", "\"called\":1");
  }

  @Test
  void aPastedAnswerSignsInAndProcessesShareOneRenewalUntilTheSignOut() throws IOException {
    configure("[mcp docs]\nurl = " + origin + "/old");
    assertThat(midturn("mcp").output()).contains("Run `midturn mcp login docs`");

    Child login = stage.spawn(Midturn.command("mcp", "login", origin + "/old"));
    HttpUrl page = SignInPage.shownBy(login);
    String callback = page.queryParameter("redirect_uri");
    assertThat(get(callback + "?code=planted&state=guessed")).contains("does not belong");
    login.writeLine(callback + "?code=planted&state=guessed");
    try (Response redirect =
        browser
            .newBuilder()
            .followRedirects(false)
            .build()
            .newCall(new Request.Builder().url(page).build())
            .execute()) {
      login.writeLine(redirect.header("Location"));
    }
    assertThat(login.awaitEnd()).isZero();
    assertThat(login.output()).contains("That is not from this sign-in");
    for (Path file : saved()) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    }

    expire();
    List<Child> lists =
        Stream.generate(() -> stage.spawn(Midturn.command("mcp"))).limit(3).toList();
    assertThat(lists).allMatch(list -> list.awaitEnd() == 0);
    assertThat(midturn("mcp", "logout", "docs").output()).contains("Signed out.");
    assertThat(get(origin + "/counts")).contains("\"refreshed\":1", "\"revoked\":1");
    assertThat(saved()).noneMatch(file -> file.toString().endsWith(".json"));
  }

  private List<Path> saved() throws IOException {
    try (Stream<Path> files = Files.list(stage.home().resolve("data/sign-ins"))) {
      return files.toList();
    }
  }

  private void expire() throws IOException {
    send(new Request.Builder().url(origin + "/expire").post(new FormBody.Builder().build()));
  }

  private String get(String url) throws IOException {
    return send(new Request.Builder().url(url));
  }

  @CanIgnoreReturnValue
  private String send(Request.Builder request) throws IOException {
    try (Response response = browser.newCall(request.build()).execute()) {
      return response.body().string();
    }
  }
}
